#pragma once

#include <filesystem>
#include <opencv2/core/types.hpp>
#include <string>
#include <vector>

namespace ventral {

struct CocoBox {
  std::string label;
  cv::Rect box;  // The whole pixels that the file's box touches.
  bool crowd = false;
  std::string mask_png = {};  // Over the box, if it has a segmentation and masks were asked for.
};

struct CocoImage {
  std::filesystem::path file;
  std::vector<CocoBox> boxes;
  std::string kind;  // Our extension: any name for a group of images. Empty if it has none.
};

// The images of a COCO detection file in its order, with or without boxes. Their names count from
// `image_folder`. Throws Error, naming the entry, for anything missing or inconsistent.
std::vector<CocoImage> ReadCoco(const std::filesystem::path& json_file,
                                const std::filesystem::path& image_folder, bool masks = false);

}  // namespace ventral
