#include "client/transfer.h"

#include <fstream>

#include "client/export_file.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {

size_t WriteExport(const Client& client, std::vector<std::string> labels, std::ostream& file,
                   const std::function<void(const std::string&)>& on_damage) {
  if (labels.empty()) {
    const v1::ListObjectsResponse list = client.ListObjects();
    for (const v1::ObjectSummary& object : list.objects()) labels.push_back(object.label());
  }
  // Or a nightly backup of a server that lost its gallery would replace the good one.
  if (labels.empty()) throw Error(Error::Code::kNotFound, "the server has no object to export");
  ExportWriter writer(file);
  size_t written = 0;
  for (const std::string& label : labels) {
    std::vector<int64_t> damaged;
    const v1::StoredObject object = client.ExportObject(label, &damaged);
    for (const int64_t id : damaged) on_damage(DescribeDamage(label, id));
    if (object.views().empty()) continue;
    writer.Write(object);
    ++written;
  }
  if (written == 0)
    throw Error(Error::Code::kDataLoss, "no view can be read, so nothing was exported");
  writer.Finish();
  return written;
}

void ReadExport(const std::filesystem::path& path,
                const std::function<void(const v1::StoredObject&)>& take) {
  for (const bool sound : {false, true}) {
    std::ifstream file(path, std::ios::binary);
    if (!file) FailOnFile("read", path);
    ExportReader reader = Concerning(path, [&] { return ExportReader(file); });
    while (const auto object = Concerning(path, [&] { return reader.Next(); })) {
      if (sound) take(*object);
    }
  }
}

}  // namespace ventral
