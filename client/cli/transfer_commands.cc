#include "client/cli/transfer_commands.h"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iostream>

#include "client/export_file.h"
#include "client/terminal/terminal.h"
#include "client/transfer.h"
#include "core/base/at_exit.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {

namespace fs = std::filesystem;

void ExportObjects(const Client& client, std::vector<std::string> labels, const fs::path& path) {
  if (fs::exists(path)) {
    std::ifstream earlier(fs::is_regular_file(path) ? path : "", std::ios::binary);
    if (!earlier || (!fs::is_empty(path) && !IsExport(earlier))) {
      throw Error(Error::Code::kAlreadyExists,
                  path.string() + " exists and is not an export; choose another name");
    }
  }
  std::string partial = path.string() + ".XXXXXX";
  const int descriptor = mkstemp(partial.data());  // Private, as the gallery is.
  if (descriptor < 0) FailOnFile("write", path);
  const auto tidy = AtExit([&] {
    close(descriptor);
    unlink(partial.c_str());
  });
  std::ofstream file(partial, std::ios::binary);
  const size_t written = WriteExport(client, std::move(labels), file, [](const std::string& cause) {
    std::cerr << "Left out: " << cause << '\n';
  });
  if (!file.flush() || fsync(descriptor) != 0) FailOnFile("write", path);
  fs::rename(partial, path);
  std::cout << "Exported " << Counted(written, "object") << ".\n";
}

bool ImportObjects(Client& client, const fs::path& path) {
  bool all = true;
  ReadExport(path, [&](const v1::StoredObject& object) {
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
