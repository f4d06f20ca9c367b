#include "client/export_file.h"

#include <sstream>

#include "core/base/error.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::istringstream file(std::string(data, data + size));
  try {
    for (ventral::ExportReader reader(file); reader.Next();) {
    }
  } catch (const ventral::Error&) {
  }
  return 0;
}
