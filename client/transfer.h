#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

#include "client/client.h"

// Whole export files, to and from a server.
namespace ventral {

// All objects if there are no labels. Returns how many it wrote, and throws Error if that is none.
// `on_damage` is told of each view that is left out.
size_t WriteExport(const Client& client, std::vector<std::string> labels, std::ostream& file,
                   const std::function<void(const std::string& cause)>& on_damage);

// Calls `take` for each object, once the whole file has proved sound.
void ReadExport(const std::filesystem::path& path,
                const std::function<void(const v1::StoredObject&)>& take);

}  // namespace ventral
