#include "core/enrollment/enrollment.h"

#include <algorithm>
#include <iterator>

#include "core/base/error.h"
#include "core/base/numeric/quantile.h"
#include "core/enrollment/harvest.h"
#include "core/enrollment/segment/picture.h"
#include "core/enrollment/select/selection.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/media/video_reader.h"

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

// Why a file cannot be decoded, if it cannot.
std::optional<Error> FaultOf(const std::filesystem::path& file) try {
  if (IsStill(file)) {
    ReadImage(file, /*enough_side=*/1);
  } else {
    for (VideoReader video(file); video.Skip();) {
    }
  }
  return std::nullopt;
} catch (const Error& error) {
  return error;
}

std::vector<EnrollmentInput> ListFiles(const std::vector<EnrollmentInput>& inputs,
                                       bool stills_as_video) {
  std::vector<EnrollmentInput> files;
  for (const EnrollmentInput& input : inputs) {
    if (std::error_code unreadable; !std::filesystem::is_directory(input.path, unreadable)) {
      files.push_back(input);
      continue;
    }
    const std::vector<std::filesystem::path> paths = ListMedia(input.path);
    if (paths.empty()) {
      throw Error(Error::Code::kInvalidArgument,
                  input.path.string() + ": the folder holds no images or videos");
    }
    for (const std::filesystem::path& path : paths) {
      const bool marked = path == paths[0] || !stills_as_video;
      files.push_back(marked ? EnrollmentInput{path, input.box, true, input.hints}
                             : EnrollmentInput{path, std::nullopt, true});
    }
  }
  return files;
}

// Says whether it left any out. At least one file stays.
bool LeaveOutUnreadable(std::vector<EnrollmentInput>& files, std::vector<std::string>& advice) {
  std::vector<EnrollmentInput> kept;
  for (const EnrollmentInput& file : files) {
    const std::optional<Error> fault = file.skip_if_unreadable ? FaultOf(file.path) : std::nullopt;
    fault ? advice.push_back(std::string(fault->what()) + ". It was left out.")
          : kept.push_back(file);
  }
  if (kept.empty() || kept.size() == files.size()) return false;
  files = std::move(kept);
  return true;
}

std::vector<Batch> SplitIntoBatches(const std::vector<EnrollmentInput>& files,
                                    bool stills_as_video) {
  std::vector<Batch> batches;
  for (const EnrollmentInput& file : files) {
    const bool still = IsStill(file.path);
    if (!still || batches.empty() || !batches.back().stills ||
        (batches.back().files.size() == kStillsPerBatch && !stills_as_video)) {
      batches.push_back({.files = {}, .stills = still});
    }
    batches.back().files.push_back(file);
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

Enrollment CutOutFiles(const std::vector<EnrollmentInput>& inputs,
                       const EnrollmentOptions& options) {
  const auto report = [&](std::string_view stage, double fraction) {
    if (options.progress) options.progress(stage, fraction);
  };

  const std::vector<Batch> batches = SplitIntoBatches(inputs, options.stills_as_video);
  const int pool_size = std::max(kPooledCandidates, options.max_views);
  Enrollment enrollment;
  std::vector<Candidate> pool;
  for (size_t i = 0; i < batches.size(); ++i) {
    const auto progress = [&](double share) {
      report("finding the object",
             (static_cast<double>(i) + share) / static_cast<double>(batches.size()));
    };
    if (std::ssize(pool) > pool_size) pool = SelectViews(std::move(pool), pool_size);
    Harvest harvest = batches[i].stills && !options.stills_as_video
                          ? HarvestStills(batches[i].files, options, progress)
                          : HarvestVideo(batches[i].files, options, progress);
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
                    ": no object found: every still is blank, or shows only a backdrop. Photograph "
                    "the object in good light, "
                    "before a backdrop of another color.");
  }

  for (Candidate& candidate : SelectViews(std::move(pool), options.max_views)) {
    enrollment.views.push_back(std::move(candidate.view));
  }
  AdviseOnViews(enrollment, options);
  report("choosing views", 1);
  return enrollment;
}

}  // namespace

Enrollment CutOutViews(const std::vector<EnrollmentInput>& inputs,
                       const EnrollmentOptions& options) {
  if (options.max_views < 1) {
    throw Error(Error::Code::kInvalidArgument,
                "max_views is " + std::to_string(options.max_views) + ", but must be at least 1");
  }
  if (inputs.empty()) throw Error(Error::Code::kInvalidArgument, "there is no input to enroll");
  std::vector<EnrollmentInput> files = ListFiles(inputs, options.stills_as_video);
  std::vector<std::string> skipped;
  try {
    return CutOutFiles(files, options);
  } catch (const Error&) {
    // Only now, as checking takes as long as reading.
    if (!LeaveOutUnreadable(files, skipped)) throw;
  }
  Enrollment enrollment = CutOutFiles(files, options);
  enrollment.advice.insert(enrollment.advice.begin(), skipped.begin(), skipped.end());
  return enrollment;
}

}  // namespace ventral
