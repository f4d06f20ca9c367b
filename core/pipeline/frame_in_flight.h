#pragma once

#include <array>
#include <chrono>
#include <opencv2/core/mat.hpp>
#include <optional>

#include "core/media/image.h"
#include "core/pipeline/frame_job.h"
#include "core/recognition/glance.h"

namespace ventral {

// A job and what the stages have made of it so far.
class FrameInFlight {
 public:
  enum class Stage { kDecode, kV1, kV2, kV4, kRecognize };
  static constexpr std::array kStages = {Stage::kDecode, Stage::kV1, Stage::kV2, Stage::kV4,
                                         Stage::kRecognize};

  explicit FrameInFlight(FrameJob job);

  // Never throws, as that would cancel every frame in the pipeline: a failure is kept for the
  // reply, and the later stages do nothing.
  void Run(Stage stage);
  void Reply();

  [[nodiscard]] const FrameResult& result() const { return result_; }

 private:
  using Clock = std::chrono::steady_clock;

  void Work(Stage stage);
  void Decode();
  void DecodeDepth();
  // The time since the last call, or since the job arrived.
  StageTimes::Milliseconds Lap();

  FrameJob job_;
  Clock::time_point lap_start_ = job_.arrival;
  cv::Mat bgr_;
  std::optional<Glance> glance_;
  FrameResult result_;
};

// `enough_side` is as for DecodeImage.
Image DecodePicture(const FramePicture& picture, const std::function<int(cv::Size)>& enough_side);

// All the stages on this thread. Throws the frame's Error.
Answer AnswerPicture(std::shared_ptr<const Index> index, std::string_view encoded,
                     const Query& query);

}  // namespace ventral
