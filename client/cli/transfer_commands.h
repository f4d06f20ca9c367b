#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/client.h"

namespace ventral {

// All objects if there are no labels. The file appears whole or not at all, and replaces only an
// earlier export.
void ExportObjects(const Client& client, std::vector<std::string> labels,
                   const std::filesystem::path& path);

// Sends nothing unless the whole file is sound. Goes on past an object or a view that is refused,
// and is then false.
bool ImportObjects(Client& client, const std::filesystem::path& path);

}  // namespace ventral
