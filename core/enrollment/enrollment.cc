#include "core/enrollment/enrollment.h"

#include <algorithm>
#include <iterator>

#include "core/enrollment/harvest.h"
#include "core/enrollment/picture.h"
#include "core/enrollment/selection.h"
#include "core/error.h"
#include "core/media/input.h"

namespace ventral {
namespace {

constexpr size_t kStillsPerBatch = 128;  // Bounds the memory that a folder of any size takes.
constexpr int kPooledCandidates = 192;   // Kept between batches, unless more views are asked for.

constexpr int kSmallViewSide = 48;  // Pixels; recognition has little to go on below this.
constexpr size_t kFewViews = 4;     // One for each side.

// Work that is done in one go: a video, or stills that may help to segment each other.
struct Batch {
  std::vector<EnrollmentInput> files;
  bool stills = false;
};

std::vector<Batch> SplitIntoBatches(const std::vector<EnrollmentInput>& inputs) {
  std::vector<Batch> batches;
  for (const EnrollmentInput& input : inputs) {
    std::error_code unreadable;  // Reported when the file is opened.
    const std::vector<std::filesystem::path> files =
        std::filesystem::is_directory(input.path, unreadable) ? ListMedia(input.path)
                                                              : std::vector{input.path};
    if (files.empty()) {
      throw Error(Error::Code::kInvalidArgument,
                  input.path.string() + ": the folder holds no images or videos");
    }
    for (const std::filesystem::path& file : files) {
      const bool still = IsStill(file);
      if (!still || batches.empty() || !batches.back().stills ||
          batches.back().files.size() == kStillsPerBatch) {
        batches.push_back({.files = {}, .stills = still});
      }
      batches.back().files.push_back({file, input.box});
    }
  }
  return batches;
}

void AdviseOnViews(Enrollment& enrollment, const EnrollmentOptions& options) {
  std::vector<int> sides;
  sides.reserve(enrollment.views.size());
  for (const ChosenView& view : enrollment.views) {
    sides.push_back(std::max(view.box.width, view.box.height));
  }
  if (const int side = Median(sides); side < kSmallViewSide) {
    enrollment.advice.push_back("The object is only about " + std::to_string(side) +
                                " pixels across. Get closer to it.");
  }
  if (enrollment.views.size() < std::min<size_t>(kFewViews, options.max_views)) {
    enrollment.advice.emplace_back(
        "Few distinct views were found. Show the object from every side that it should be "
        "recognized from.");
  }
}

}  // namespace

Enrollment CutOutViews(const std::vector<EnrollmentInput>& inputs,
                       const EnrollmentOptions& options) {
  if (options.max_views < 1) {
    throw Error(Error::Code::kInvalidArgument,
                "max_views is " + std::to_string(options.max_views) + ", but must be at least 1");
  }
  if (inputs.empty()) throw Error(Error::Code::kInvalidArgument, "there is no input to enroll");
  const auto report = [&](std::string_view stage, double fraction) {
    if (options.progress) options.progress(stage, fraction);
  };

  const std::vector<Batch> batches = SplitIntoBatches(inputs);
  const int pool_size = std::max(kPooledCandidates, options.max_views);
  Enrollment enrollment;
  std::vector<Candidate> pool;
  for (size_t i = 0; i < batches.size(); ++i) {
    const auto progress = [&](double share) {
      report("finding the object",
             (static_cast<double>(i) + share) / static_cast<double>(batches.size()));
    };
    if (std::ssize(pool) > pool_size) pool = SelectViews(std::move(pool), pool_size);
    Harvest harvest = batches[i].stills ? HarvestStills(batches[i].files, progress)
                                        : HarvestVideo(batches[i].files.front(), progress);
    std::ranges::move(harvest.candidates, std::back_inserter(pool));
    enrollment.frames_read += harvest.frames_read;
    enrollment.turn_seen_degrees =
        std::max(enrollment.turn_seen_degrees, harvest.turn_seen_degrees);
    for (std::string& advice : harvest.advice) {
      if (std::ranges::count(enrollment.advice, advice) == 0) {
        enrollment.advice.push_back(std::move(advice));
      }
    }
  }
  if (pool.empty()) {
    throw Error(Error::Code::kInvalidArgument,
                inputs.front().path.string() +
                    ": no object found: every still is blank. Photograph the object in good light, "
                    "before a backdrop of another color.");
  }

  for (Candidate& candidate : SelectViews(std::move(pool), options.max_views)) {
    enrollment.views.push_back(std::move(candidate.view));
  }
  AdviseOnViews(enrollment, options);
  report("choosing views", 1);
  return enrollment;
}

}  // namespace ventral
