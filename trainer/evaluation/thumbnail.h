#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <string>

namespace ventral {

// An HTML image, with its pixels inline, of an outlined box and what surrounds it, or of the whole
// picture if the box is empty or outside it. Throws Error if the file cannot be read.
std::string InlineThumbnail(const std::filesystem::path& file, const cv::Rect& box);

}  // namespace ventral
