#include "client/cli/transfer_commands.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "client/export_file.h"
#include "client/terminal/files.h"
#include "client/terminal/terminal.h"
#include "core/at_exit.h"
#include "core/text.h"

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
  for (const std::string& label : labels) writer.Write(client.ExportObject(label));
  writer.Finish();
  if (!file.flush() || fsync(descriptor) != 0) FailOnFile("write", path);
  fs::rename(partial, path);
  std::cout << "Exported " << Counted(labels.size(), "object") << ".\n";
}

bool ImportObjects(Client& client, const fs::path& path) {
  if (!Attempt(path, [&] { ForEachExported(path, [](const v1::StoredObject& /*sound*/) {}); }))
    return false;
  bool all = true;
  ForEachExported(path, [&](const v1::StoredObject& object) {
    all &= Attempt('"' + object.label() + '"', [&] {
      std::cout << DescribeReceipt(object.label(), client.ImportObject(object));
    });
  });
  return all;
}

}  // namespace ventral
