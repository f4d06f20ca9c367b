#include "client/export_file.h"

#include <endian.h>
#include <zlib.h>

#include "core/base/error.h"
#include "proto/cpp/transport.h"

namespace ventral {
namespace {

constexpr std::string_view kExportMagic = "VENTRALX";
constexpr uint32_t kExportFormat = 1;

[[noreturn]] void RefuseExport() {
  throw Error(Error::Code::kDataLoss, "the export is damaged or cut off");
}

uint32_t Crc(const std::string& bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

void WriteNumber(uint32_t number, std::ostream& file) {
  number = htole32(number);
  file.write(reinterpret_cast<const char*>(&number), sizeof(number));
}

uint32_t ReadNumber(std::istream& file) {
  uint32_t number = 0;
  if (!file.read(reinterpret_cast<char*>(&number), sizeof(number))) RefuseExport();
  return le32toh(number);
}

}  // namespace

ExportWriter::ExportWriter(std::ostream& file) : file_(file) {
  file_ << kExportMagic;
  WriteNumber(kExportFormat, file_);
}

void ExportWriter::Write(const v1::StoredObject& object) {
  const std::string bytes = object.SerializeAsString();
  WriteNumber(bytes.size(), file_);
  file_ << bytes;
  WriteNumber(Crc(bytes), file_);
}

void ExportWriter::Finish() { WriteNumber(0, file_); }

ExportReader::ExportReader(std::istream& file) : file_(file) {
  if (!IsExport(file_))
    throw Error(Error::Code::kInvalidArgument, "not a file from `ventral objects export`");
  if (const uint32_t format = ReadNumber(file_); format != kExportFormat) {
    throw Error(Error::Code::kFailedPrecondition,
                "export format " + std::to_string(format) + " needs a newer Ventral");
  }
}

std::optional<v1::StoredObject> ExportReader::Next() {
  const uint32_t size = ReadNumber(file_);
  if (size == 0 && file_.peek() == std::istream::traits_type::eof()) return std::nullopt;
  if (size == 0 || size > kMaxMessageBytes) RefuseExport();
  std::string bytes(size, '\0');
  file_.read(bytes.data(), size);
  v1::StoredObject object;
  if (ReadNumber(file_) != Crc(bytes) || !object.ParseFromString(bytes)) RefuseExport();
  return object;
}

bool IsExport(std::istream& file) {
  std::string start(kExportMagic.size(), '\0');
  return file.read(start.data(), std::ssize(start)) && start == kExportMagic;
}

}  // namespace ventral
