#include "client/cli/transfer_commands.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "client/export_file.h"
#include "client/terminal/terminal.h"
#include "core/base/at_exit.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {
namespace {

namespace fs = std::filesystem;

void ForEachExported(const fs::path& path,
                     const std::function<void(const v1::StoredObject&)>& take) {
  std::ifstream file(path, std::ios::binary);
  if (!file) FailOnFile("read", path);
  ExportReader reader(file);
  while (const std::optional<v1::StoredObject> object = reader.Next()) take(*object);
}

}  // namespace

void ExportObjects(const Client& client, std::vector<std::string> labels, const fs::path& path) {
  if (fs::exists(path)) {
    std::ifstream earlier(fs::is_regular_file(path) ? path : "", std::ios::binary);
    if (!earlier || (!fs::is_empty(path) && !IsExport(earlier))) {
      throw Error(Error::Code::kAlreadyExists,
                  path.string() + " exists and is not an export; choose another name");
    }
  }
  if (labels.empty()) {
    const v1::ListObjectsResponse list = client.ListObjects();
    for (const v1::ObjectSummary& object : list.objects()) labels.push_back(object.label());
  }
  // Or a nightly backup of a server that lost its gallery would replace the good one.
  if (labels.empty()) throw Error(Error::Code::kNotFound, "the server has no object to export");

  std::string partial = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(partial.data());  // Private, as the gallery is.
  if (descriptor < 0) FailOnFile("write", path);
  const auto tidy = AtExit([&] {
    close(descriptor);
    unlink(partial.c_str());
  });
  std::ofstream file(partial, std::ios::binary);
  ExportWriter writer(file);
  size_t written = 0;
  for (const std::string& label : labels) {
    std::vector<int64_t> damaged;
    const v1::StoredObject object = client.ExportObject(label, &damaged);
    for (const int64_t id : damaged) std::cerr << "Left out: " << DescribeDamage(label, id) << '\n';
    if (object.views().empty()) continue;
    writer.Write(object);
    ++written;
  }
  if (written == 0)
    throw Error(Error::Code::kDataLoss, "no view can be read, so nothing was exported");
  writer.Finish();
  if (!file.flush() || fsync(descriptor) != 0) FailOnFile("write", path);
  fs::rename(partial, path);
  std::cout << "Exported " << Counted(written, "object") << ".\n";
}

bool ImportObjects(Client& client, const fs::path& path) {
  if (!Attempt(path, [&] { ForEachExported(path, [](const v1::StoredObject& /*sound*/) {}); }))
    return false;
  bool all = true;
  ForEachExported(path, [&](const v1::StoredObject& object) {
    const std::string name = '"' + object.label() + '"';
    v1::EnrollmentReceipt receipt;
    const bool stored = Attempt(name, [&] { receipt = client.ImportObject(object); });
    if (stored) std::cout << DescribeReceipt(object.label(), receipt);
    for (const std::string& view : receipt.left_out())
      PrintError(std::string(name).append(": ").append(view));
    all = all && stored && receipt.left_out().empty();
  });
  return all;
}

}  // namespace ventral
