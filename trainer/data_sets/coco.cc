#include "trainer/data_sets/coco.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/media/image.h"
#include "trainer/data_sets/coco_mask.h"

namespace ventral {
namespace {

using nlohmann::json;

constexpr double kLargestCoordinate = 1e6;  // Pixels: beyond any image, and far within an int.

[[noreturn]] void Refuse(const std::string& why) {
  throw Error(Error::Code::kInvalidArgument, why);
}

// Runs `read`, and puts `place` before the cause of any failure.
template <typename Read>
void ReadAt(const std::string& place, const Read& read) {
  try {
    read();
  } catch (const json::exception& error) {
    const std::string message = error.what();  // Starts with the library's tag in brackets.
    Refuse(place + ": " + message.substr(message.find("] ") + 2));
  } catch (const Error& error) {
    Refuse(place + ": " + error.what());
  }
}

template <typename Read>
void ReadEach(const json& document, const std::string& list, const Read& read) {
  if (!document.contains(list) || !document[list].is_array()) {
    Refuse("not a COCO file: it has no \"" + list + "\" list");
  }
  for (size_t i = 0; i < document[list].size(); ++i) {
    ReadAt(list + "[" + std::to_string(i) + "]", [&] { read(document[list][i]); });
  }
}

// The entries of one list by their ids, which tools write as numbers or as strings.
template <typename Value>
class ById {
 public:
  void Add(const json& entry, Value value) {
    if (!values_.emplace(entry.at("id"), std::move(value)).second) {
      Refuse("the id " + entry.at("id").dump() + " is used twice");
    }
  }

  const Value& Find(const json& entry, const std::string& field) const {
    const auto found = values_.find(entry.at(field));
    if (found == values_.end()) Refuse(field + " " + entry.at(field).dump() + " is not listed");
    return found->second;
  }

 private:
  std::map<json, Value> values_;
};

cv::Rect ReadBox(const json& bbox) {
  if (!bbox.is_array() || bbox.size() != 4 ||
      !std::all_of(bbox.begin(), bbox.end(), std::mem_fn(&json::is_number))) {
    Refuse("bbox must be four numbers: [x, y, width, height]");
  }
  const auto n = bbox.get<std::array<double, 4>>();
  if (std::ranges::any_of(n, [](double v) { return std::abs(v) > kLargestCoordinate; }) ||
      n[2] <= 0 || n[3] <= 0) {
    Refuse("bbox " + bbox.dump() + " is empty or far outside any image");
  }
  if (n[0] + n[2] <= 1 && n[1] + n[3] <= 1) {
    Refuse("bbox " + bbox.dump() + " must be in pixels, not fractions of the image");
  }
  return {cv::Point(cvFloor(n[0]), cvFloor(n[1])),
          cv::Point(cvCeil(n[0] + n[2]), cvCeil(n[1] + n[3]))};
}

bool ReadCrowd(const json& annotation) {
  const json flag = annotation.value("iscrowd", json());
  if (flag.is_boolean()) return flag.get<bool>();
  return !flag.is_null() && flag.get<int>() != 0;
}

std::vector<CocoImage> ReadDocument(const json& document, const std::filesystem::path& folder,
                                    bool masks) {
  std::vector<CocoImage> images;
  ById<size_t> places;
  ReadEach(document, "images", [&](const json& image) {
    auto name = image.at("file_name").get<std::string>();
    std::ranges::replace(name, '\\', '/');  // As tools on Windows write paths.
    places.Add(image, images.size());
    const json kind = image.value("kind", json());
    images.push_back({folder / name, {}, kind.is_string() ? kind.get<std::string>() : ""});
  });
  ById<std::string> labels;
  ReadEach(document, "categories", [&](const json& category) {
    labels.Add(category, category.at("name").get<std::string>());
  });
  ReadEach(document, "annotations", [&](const json& annotation) {
    CocoImage& image = images[places.Find(annotation, "image_id")];
    CocoBox box{labels.Find(annotation, "category_id"), ReadBox(annotation.at("bbox")),
                ReadCrowd(annotation)};
    if (masks && !box.crowd) {
      const cv::Mat mask = DrawCocoMask(annotation.value("segmentation", json()), box.box);
      if (!mask.empty()) box.mask_png = EncodePng(mask);
    }
    image.boxes.push_back(std::move(box));
  });
  return images;
}

}  // namespace

std::vector<CocoImage> ReadCoco(const std::filesystem::path& json_file,
                                const std::filesystem::path& image_folder, bool masks) {
  const std::string text = ReadFile(json_file);
  std::vector<CocoImage> images;
  ReadAt(json_file, [&] {
    if (text.find('\0') != std::string::npos) Refuse("not a COCO JSON file in UTF-8");
    images = ReadDocument(json::parse(text), image_folder, masks);
  });
  return images;
}

}  // namespace ventral
