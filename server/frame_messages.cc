#include "server/frame_messages.h"

#include "proto/box.h"

namespace ventral {
namespace {

void WriteLabelScore(const LabelScore& entry, v1::LabelScore& message) {
  message.set_label(entry.label);
  message.set_score(entry.score);
}

}  // namespace

std::variant<EncodedPicture, RawPicture> ToPicture(const v1::Frame& frame) {
  if (frame.has_image()) return EncodedPicture{frame.image()};
  if (!frame.has_raw()) {
    throw Error(Error::Code::kInvalidArgument, "the request has no frame.image or frame.raw");
  }
  const v1::RawImage& raw = frame.raw();
  return RawPicture{raw.data(), raw.width(), raw.height(), raw.step(), raw.encoding()};
}

Query ToQuery(const v1::SearchOptions& options) {
  Query query;
  if (options.has_threshold()) query.threshold = options.threshold();
  if (options.has_region()) query.region = ToRect(options.region());
  if (options.has_min_size()) query.min_size = options.min_size();
  query.labels.assign(options.labels().begin(), options.labels().end());
  return query;
}

v1::FrameInfo ToFrameInfo(const v1::Frame& frame, const FrameResult& result,
                          uint64_t gallery_version) {
  v1::FrameInfo info;
  info.set_id(frame.id());
  if (frame.has_timestamp()) *info.mutable_timestamp() = frame.timestamp();
  info.set_width(result.size.width);
  info.set_height(result.size.height);
  info.set_gallery_version(gallery_version);
  v1::StageTimes& times = *info.mutable_times();
  times.set_queue_ms(result.times.queue.count());
  times.set_decode_ms(result.times.decode.count());
  times.set_v1_ms(result.times.v1.count());
  times.set_v2_ms(result.times.v2.count());
  times.set_v4_ms(result.times.v4.count());
  times.set_recognize_ms(result.times.recognize.count());
  return info;
}

void WriteAnswer(const Answer& answer, v1::RecognizeResponse& response) {
  for (const Detection& detection : answer.detections) {
    v1::Detection& message = *response.add_detections();
    message.set_label(detection.label);
    message.set_score(detection.score);
    *message.mutable_box() = ToBox(detection.box);
    message.set_view_id(detection.view_id);
    if (detection.turn_degrees) message.set_turn_degrees(*detection.turn_degrees);
    message.set_tilt_degrees(detection.tilt_degrees);
    if (detection.runner_up) WriteLabelScore(*detection.runner_up, *message.mutable_runner_up());
  }
}

void WriteAnswer(const Answer& answer, v1::ClassifyResponse& response) {
  response.set_known(answer.known);
  for (const LabelScore& entry : answer.ranking) WriteLabelScore(entry, *response.add_ranking());
}

}  // namespace ventral
