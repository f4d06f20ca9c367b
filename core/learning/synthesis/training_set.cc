#include "core/learning/synthesis/training_set.h"

#include <algorithm>
#include <map>
#include <opencv2/imgproc.hpp>
#include <string>

#include "core/base/error.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/media/turn_name.h"

namespace ventral {
namespace {

constexpr size_t kShortestSequence = 4;

using Files = std::vector<std::filesystem::path>;

// "mug__" for mug__15.jpg.
std::string SequenceName(const std::filesystem::path& file) {
  const std::string stem = file.stem().string();
  return stem.substr(0, stem.find_last_not_of("0123456789") + 1);
}

void SortFiles(const Files& files, bool in_subfolder, TrainingFiles& found) {
  std::map<std::string, Files> groups;
  for (const std::filesystem::path& file : files) {
    if (!IsStill(file)) {
      found.sequences.push_back({file});
    } else if (in_subfolder || ParseTurnName(file)) {
      groups[SequenceName(file)].push_back(file);
    } else {
      found.backdrops.push_back(file);
    }
  }
  size_t longest = kShortestSequence;
  for (const auto& [name, group] : groups) longest = std::max(longest, group.size());
  for (const auto& [name, group] : groups) {
    if (group.size() * 4 > longest * 3) found.sequences.push_back(group);
  }
}

}  // namespace

TrainingFiles FindTrainingFiles(const std::vector<std::filesystem::path>& inputs) {
  TrainingFiles found;
  for (const std::filesystem::path& input : inputs) {
    if (!std::filesystem::is_directory(input)) {
      SortFiles({input}, false, found);
      continue;
    }
    const size_t before = found.sequences.size() + found.backdrops.size();
    SortFiles(ListMedia(input), false, found);
    for (const std::filesystem::path& folder : ListFolders(input)) {
      SortFiles(ListMedia(folder), true, found);
    }
    if (found.sequences.size() + found.backdrops.size() == before) {
      throw Error(Error::Code::kInvalidArgument,
                  input.string() + " holds no photos, videos or folders of four or more views");
    }
  }
  return found;
}

cv::Mat ReadBackdrop(const std::filesystem::path& file) {
  constexpr double kShortSide = 480;
  cv::Mat photo = ReadImage(file).bgr;
  const double scale = std::min(1.0, kShortSide / std::min(photo.cols, photo.rows));
  cv::resize(photo, photo, {}, scale, scale, cv::INTER_AREA);
  return photo;
}

}  // namespace ventral
