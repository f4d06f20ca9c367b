#include "core/pipeline/frame_in_flight.h"

#include <utility>

#include "core/base/current_error.h"
#include "core/media/image.h"
#include "core/media/raw_pixels.h"
#include "core/pipeline/reduction.h"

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
      result_.answer = RestoreAnswer(glance_->Conclude(), result_.size, bgr_.size());
      times.recognize = Lap();
      break;
  }
}

void FrameInFlight::Decode() {
  if (const auto* raw = std::get_if<RawPicture>(&job_.picture)) {
    bgr_ = ConvertRawPixels(raw->data, raw->width, raw->height, raw->step, raw->encoding,
                            raw->byte_order);
    result_.size = bgr_.size();
  } else if (const auto* bgr = std::get_if<cv::Mat>(&job_.picture)) {
    bgr_ = *bgr;
    result_.size = bgr_.size();
  } else if (const auto& file = std::get<EncodedPicture>(job_.picture);
             !file.bayer_encoding.empty()) {
    // Decoding at a reduced size would mix the colors of the mosaic.
    bgr_ = Demosaic(DecodeImage(file.bytes).bgr, file.bayer_encoding);
    result_.size = bgr_.size();
  } else {
    const std::string_view bytes = std::get<EncodedPicture>(job_.picture).bytes;
    const Image image =
        DecodeImage(bytes, [&](cv::Size size) { return EnoughSide(size, job_.query); });
    bgr_ = image.Flat();
    result_.size = image.full_size;
  }
}

StageTimes::Milliseconds FrameInFlight::Lap() {
  const Clock::time_point now = Clock::now();
  return now - std::exchange(lap_start_, now);
}

Answer AnswerPicture(std::shared_ptr<const Index> index, std::string_view encoded,
                     const Query& query) {
  FrameInFlight passage({EncodedPicture{encoded}, query, std::move(index), nullptr, nullptr});
  for (const FrameInFlight::Stage stage : FrameInFlight::kStages) passage.Run(stage);
  if (const std::optional<Error>& error = passage.result().error) throw Error(*error);
  return passage.result().answer;
}

}  // namespace ventral
