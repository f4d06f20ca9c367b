#include "core/enrollment/footage.h"

#include <algorithm>
#include <map>
#include <optional>

#include "core/base/error.h"
#include "core/enrollment/segment/picture.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/media/video_reader.h"

namespace ventral {
namespace {

// An object that spans a fifth of the frame still gets a view of full size.
constexpr int kDetailSide = 1280;
constexpr int kDetailQuality = 96;
constexpr double kSharperRatio = 1.1;  // Worth a step that is a little uneven.

class FrameReader {
 public:
  explicit FrameReader(const std::vector<EnrollmentInput>& inputs) : inputs_(inputs) {
    if (!IsStill(inputs[0].path)) video_.emplace(inputs[0].path);
  }

  bool Skip() { return video_ ? video_->Skip() : ++next_ <= inputs_.size(); }

  std::optional<Image> Next() {
    if (!video_) return Skip() ? std::optional(ReadImage(path(), kDetailSide)) : std::nullopt;
    const std::optional<VideoFrame> frame = video_->Next();
    return frame ? std::optional(Image{frame->bgr, {}, frame->bgr.size()}) : std::nullopt;
  }

  [[nodiscard]] const std::filesystem::path& path() const {
    return inputs_[video_ ? 0 : next_ - 1].path;
  }
  [[nodiscard]] double progress() const {
    return video_ ? video_->progress() : 1.0 * next_ / inputs_.size();
  }

 private:
  const std::vector<EnrollmentInput>& inputs_;
  std::optional<VideoReader> video_;
  size_t next_ = 0;
};

std::multimap<int64_t, Hint> HintsByFrame(const std::vector<EnrollmentInput>& inputs) {
  std::multimap<int64_t, Hint> hints;
  for (int64_t i = 0; i < std::ssize(inputs); ++i) {
    for (const Hint& hint : HintsOf(inputs[i])) hints.emplace(i + hint.frame, hint);
  }
  if (hints.size() > kMaxHints) {
    throw Error(Error::Code::kResourceExhausted, inputs[0].path.string() + ": a video can have " +
                                                     std::to_string(kMaxHints) + " hints at most");
  }
  return hints;
}

// One from each of `count` stretches: its middle, or one that is clearly sharper.
std::vector<Shot> ThinOut(const std::vector<Shot>& shots, size_t count) {
  std::vector<Shot> kept;
  for (size_t i = 0; i < count; ++i) {
    const size_t begin = i * shots.size() / count;
    const size_t end = (i + 1) * shots.size() / count;
    const size_t middle = (2 * i + 1) * shots.size() / (2 * count);
    std::vector<double> merits;
    for (size_t k = begin; k < end; ++k)
      merits.push_back(Sharpness(shots[k].picture) * (k == middle ? kSharperRatio : 1));
    kept.push_back(shots[begin + (std::ranges::max_element(merits) - merits.begin())]);
  }
  return kept;
}

}  // namespace

// A video's stated length cannot be trusted, so the step doubles whenever the sample is full.
Footage SampleVideo(const std::vector<EnrollmentInput>& inputs, size_t count,
                    const std::function<void(double)>& progress) {
  const std::multimap<int64_t, Hint> hints = HintsByFrame(inputs);
  FrameReader reader(inputs);
  std::vector<Shot> regular;
  std::vector<Shot> marked;
  int step = 1;
  int frame = 0;
  for (;; ++frame) {
    if (frame % step != 0 && !hints.contains(frame)) {
      if (reader.Skip()) continue;
      break;
    }
    const std::optional<Image> image = reader.Next();
    if (!image) break;
    const cv::Mat detail = FitWithin(image->Flat(), kDetailSide);
    // A browser's recording can change size midway.
    const cv::Mat picture =
        frame == 0 ? FitWithin(detail, kWorkSide) : Resize(detail, regular[0].picture.size());
    Shot shot{reader.path(),
              frame,
              image->full_size,
              picture,
              {},
              [jpeg = std::make_shared<std::string>(EncodeJpeg(detail, kDetailQuality))](
                  int enough_side) { return DecodeImage(*jpeg, enough_side).bgr; }};
    for (auto [hint, end] = hints.equal_range(frame); hint != end; ++hint) Mark(shot, hint->second);
    if (!shot.marks.empty()) marked.push_back(shot);
    if (frame % step == 0) regular.push_back(std::move(shot));
    if (regular.size() > 2 * count) {
      step *= 2;
      std::erase_if(regular, [&](const Shot& held) { return held.frame % step != 0; });
    }
    progress(reader.progress());
  }
  for (const auto& [wanted, hint] : hints) {
    if (wanted >= 0 && wanted < frame) continue;
    throw Error(Error::Code::kInvalidArgument,
                inputs[0].path.string() + ": there is no frame " + std::to_string(wanted) +
                    "; they run from 0 to " + std::to_string(frame - 1));
  }

  count = std::min(count, regular.size());
  Footage footage{ThinOut(regular, count), 1.0 * step * regular.size() / count, frame};
  std::erase_if(footage.shots, [](const Shot& shot) { return !shot.marks.empty(); });
  footage.shots.insert(footage.shots.end(), marked.begin(), marked.end());
  std::ranges::sort(footage.shots, {}, &Shot::frame);
  return footage;
}

}  // namespace ventral
