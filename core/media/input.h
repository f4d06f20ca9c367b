#pragma once

#include <filesystem>
#include <vector>

namespace ventral {

// The stills and videos directly in `folder`, in natural order (frame2 before frame10). Hidden
// files and files of other kinds are left out.
std::vector<std::filesystem::path> ListMedia(const std::filesystem::path& folder);

// The visible subfolders of `folder`, in natural order.
std::vector<std::filesystem::path> ListFolders(const std::filesystem::path& folder);

// Whether the file's content is that of a still, as opposed to a video or anything else.
bool IsStill(const std::filesystem::path& file);

}  // namespace ventral
