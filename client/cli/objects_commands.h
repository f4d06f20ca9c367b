#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "client/client.h"

namespace ventral {

void ListObjects(const Client& client, bool json);

// Writes the thumbnails as VIEW_ID.jpg, unless `thumbnail_folder` is empty.
void ShowObject(const Client& client, const std::string& label, bool json,
                const std::filesystem::path& thumbnail_folder);

// On a terminal, asks first unless `confirmed`.
void RemoveObject(Client& client, const std::string& label, std::optional<int64_t> view_id,
                  bool confirmed);

}  // namespace ventral
