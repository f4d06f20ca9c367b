#include "core/pipeline/frame_in_flight.h"

#include <utility>

#include "core/base/current_error.h"
#include "core/media/depth.h"
#include "core/media/raw_pixels.h"
#include "core/pipeline/reduction.h"
#include "core/recognition/rescale.h"

namespace ventral {

FrameInFlight::FrameInFlight(FrameJob job) : job_(std::move(job)) {
  result_.error = job_.refusal;
  result_.gallery_version = job_.index->gallery_version();
}

void FrameInFlight::Run(Stage stage) {
  if (result_.error) return;
  if (job_.abandoned && job_.abandoned()) {
    result_.error.emplace(Error::Code::kCancelled, "the request expired or was cancelled");
    return;
  }
  try {
    Work(stage);
  } catch (...) {
    result_.error = CurrentError();
  }
}

void FrameInFlight::Reply() { job_.reply(std::move(result_)); }

void FrameInFlight::Work(Stage stage) {
  StageTimes& times = result_.times;
  switch (stage) {
    case Stage::kDecode:
      times.queue = Lap();
      Decode();
      DecodeDepth();
      if (job_.include_frame) result_.jpeg = EncodeJpeg(bgr_, kFrameJpegQuality);
      times.decode = Lap();
      break;
    case Stage::kV1:
      glance_.emplace(job_.index, bgr_,
                      ReduceQuery(std::move(job_.query), result_.size, bgr_.size()));
      glance_->analysis().RunV1();
      times.v1 = Lap();
      break;
    case Stage::kV2:
      glance_->analysis().RunV2();
      times.v2 = Lap();
      break;
    case Stage::kV4:
      glance_->analysis().RunV4();
      times.v4 = Lap();
      break;
    case Stage::kRecognize:
      result_.answer = glance_->Conclude();
      Rescale(result_.answer, bgr_.size(), {{}, result_.size});
      times.recognize = Lap();
      break;
  }
}

void FrameInFlight::Decode() {
  const Image image = DecodePicture(job_.picture, [&](cv::Size size) {
    return job_.include_frame ? 0 : EnoughSide(size, job_.query);
  });
  bgr_ = image.Flat();
  result_.size = image.full_size;
}

void FrameInFlight::DecodeDepth() {
  if (const auto* raw = std::get_if<RawPicture>(&job_.depth)) {
    job_.query.depth = ConvertRawDepth(raw->data, raw->width, raw->height, raw->step, raw->encoding,
                                       raw->byte_order);
  } else if (const auto* file = std::get_if<EncodedPicture>(&job_.depth)) {
    job_.query.depth = ReadDepthPng(file->bytes);
  }
  // Here the frame's own size is still known.
  CheckSensor(result_.size, job_.query.intrinsics, job_.query.depth);
}

StageTimes::Milliseconds FrameInFlight::Lap() {
  const Clock::time_point now = Clock::now();
  return now - std::exchange(lap_start_, now);
}

Image DecodePicture(const FramePicture& picture, const std::function<int(cv::Size)>& enough_side) {
  cv::Mat bgr;
  if (const auto* raw = std::get_if<RawPicture>(&picture)) {
    bgr = ConvertRawPixels(raw->data, raw->width, raw->height, raw->step, raw->encoding,
                           raw->byte_order);
  } else if (const auto* file = std::get_if<EncodedPicture>(&picture)) {
    if (file->bayer_encoding.empty()) return DecodeImage(file->bytes, enough_side);
    // Decoding at a reduced size would mix the colors of the mosaic.
    bgr = Demosaic(DecodeImage(file->bytes).bgr, file->bayer_encoding);
  } else {
    bgr = std::get<cv::Mat>(picture);
  }
  return {bgr, {}, bgr.size()};
}

Answer AnswerPicture(std::shared_ptr<const Index> index, std::string_view encoded,
                     const Query& query) {
  FrameInFlight frame({EncodedPicture{encoded}, query, std::move(index), nullptr, nullptr});
  for (const FrameInFlight::Stage stage : FrameInFlight::kStages) frame.Run(stage);
  if (const std::optional<Error>& error = frame.result().error) throw Error(*error);
  return frame.result().answer;
}

}  // namespace ventral
