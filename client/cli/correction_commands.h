#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/search_arguments.h"
#include "client/client.h"

// The commands that find out why an answer is wrong, and put it right.
namespace ventral {

// A still, or one frame of a video.
struct PictureArguments {
  std::string path;
  int frame = 0;
};

// The default for `output` is a file in the current folder, named after the picture.
void ExplainObject(const Client& client, const std::string& label, const PictureArguments& picture,
                   const SearchArguments& search, bool json, std::filesystem::path output);

// Without a box, it takes that of the object's only detection.
void AddCounterExample(Client& client, const std::string& label, const PictureArguments& picture,
                       const std::optional<std::string>& box);

// Writes the thumbnails as ID.jpg, unless `thumbnail_folder` is empty.
void ListCounterExamples(const Client& client, const std::string& label, bool json,
                         const std::filesystem::path& thumbnail_folder);

struct PropertyArguments {
  std::optional<float> threshold;
  std::optional<float> size_meters;
  std::vector<std::string> data;  // KEY=VALUE.
  bool clear_threshold = false;
  bool clear_size = false;
  std::vector<std::string> clear_keys;
};

// Makes any change, and prints the object's properties.
void SetProperties(Client& client, const std::string& label, const PropertyArguments& change,
                   bool json);

}  // namespace ventral
