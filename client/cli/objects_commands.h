#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/client.h"

namespace ventral {

void ListObjects(const Client& client, bool json);

// Writes the thumbnails as VIEW_ID.jpg, unless `thumbnail_folder` is empty.
void ShowObject(const Client& client, const std::string& label, bool json,
                const std::filesystem::path& thumbnail_folder);

// Or only these views of it. On a terminal, asks first unless `confirmed`.
void RemoveObject(Client& client, const std::string& label, const std::vector<int64_t>& view_ids,
                  bool confirmed);

}  // namespace ventral
