#include "server/services/frame_messages.h"

#include "core/cortex/readout.h"
#include "proto/cpp/box.h"
#include "proto/cpp/status.h"
#include "proto/cpp/timestamp.h"

namespace ventral {
namespace {

void WriteLabelScore(const LabelScore& entry, v1::LabelScore& message) {
  message.set_label(entry.label);
  message.set_score(entry.score);
}

void AddActivity(const char* area, const Sheet<uint8_t>& sheet,
                 google::protobuf::RepeatedPtrField<v1::AreaActivity>& areas) {
  v1::AreaActivity& message = *areas.Add();
  message.set_area(area);
  message.set_columns(sheet.width());
  message.set_rows(sheet.height());
  message.set_neurons(sheet.neurons());
  for (int y = 0; y < sheet.height(); ++y)
    message.mutable_responses()->append(sheet.At(0, y), sheet.At(sheet.width(), y));
}

void WriteSearch(const Answer& answer, auto& response) {
  *response.mutable_detections() = ToDetections(answer);
  if (!answer.activity) return;
  AddActivity("V1", answer.activity->v1, *response.mutable_activity());
  AddActivity("V2", answer.activity->v2, *response.mutable_activity());
  AddActivity("V4", answer.activity->v4, *response.mutable_activity());
}

}  // namespace

FrameJob ToJob(const v1::Frame& frame, const v1::SearchOptions& options,
               std::optional<int> usual_min_size) {
  FrameJob job;
  if (frame.has_image()) {
    job.picture = EncodedPicture{frame.image(), frame.bayer_encoding()};
  } else if (frame.has_raw()) {
    const v1::RawImage& raw = frame.raw();
    const std::endian order = raw.is_bigendian() ? std::endian::big : std::endian::little;
    job.picture =
        RawPicture{raw.data(), raw.width(), raw.height(), raw.step(), raw.encoding(), order};
  } else {
    throw Error(Error::Code::kInvalidArgument, "the request has no frame.image or frame.raw");
  }
  Query& query = job.query;
  if (options.has_threshold()) query.threshold = options.threshold();
  if (options.has_region()) query.region = ToRect(options.region());
  query.min_size = options.has_min_size() ? options.min_size() : usual_min_size;
  query.labels.assign(options.labels().begin(), options.labels().end());
  query.activity = options.activity();
  return job;
}

v1::FrameInfo ToFrameInfo(const v1::Frame& frame, const FrameResult& result) {
  v1::FrameInfo info;
  info.set_id(frame.id());
  if (frame.has_timestamp()) *info.mutable_timestamp() = frame.timestamp();
  info.set_width(result.size.width);
  info.set_height(result.size.height);
  info.set_gallery_version(result.gallery_version);
  v1::StageTimes& times = *info.mutable_times();
  times.set_queue_ms(result.times.queue.count());
  times.set_decode_ms(result.times.decode.count());
  times.set_v1_ms(result.times.v1.count());
  times.set_v2_ms(result.times.v2.count());
  times.set_v4_ms(result.times.v4.count());
  times.set_recognize_ms(result.times.recognize.count());
  return info;
}

google::protobuf::RepeatedPtrField<v1::Detection> ToDetections(const Answer& answer) {
  google::protobuf::RepeatedPtrField<v1::Detection> messages;
  for (const Detection& detection : answer.detections) {
    v1::Detection& message = *messages.Add();
    message.set_label(detection.label);
    message.set_score(detection.score);
    *message.mutable_box() = ToBox(detection.box);
    message.set_view_id(detection.view_id);
    if (detection.turn_degrees) message.set_turn_degrees(*detection.turn_degrees);
    message.set_tilt_degrees(detection.tilt_degrees);
    if (detection.runner_up) WriteLabelScore(*detection.runner_up, *message.mutable_runner_up());
    const Track track =
        detection.track.value_or(Track{0, true, {}, detection.box, detection.score});
    message.set_observed(track.observed);
    message.set_track_id(track.id);
    if (detection.track) *message.mutable_last_seen() = ToMessage(track.last_seen);
    if (!track.observed) continue;
    *message.mutable_raw_box() = ToBox(track.raw_box);
    message.set_raw_score(track.raw_score);
  }
  return messages;
}

void WriteAnswer(const Answer& answer, v1::RecognizeResponse& response) {
  WriteSearch(answer, response);
}

v1::RecognizeStreamResponse ToStreamResponse(const v1::Frame& frame, const FrameResult& result) {
  v1::RecognizeStreamResponse response;
  *response.mutable_frame() = ToFrameInfo(frame, result);
  response.set_frames_dropped(result.dropped);
  WriteSearch(result.answer, response);
  if (result.error) {
    const grpc::Status status = ToStatus(*result.error);
    response.mutable_error()->set_code(status.error_code());
    response.mutable_error()->set_message(status.error_message());
  }
  return response;
}

void WriteAnswer(const Answer& answer, v1::ClassifyResponse& response) {
  response.set_known(answer.known);
  for (const LabelScore& entry : answer.ranking) WriteLabelScore(entry, *response.add_ranking());
}

}  // namespace ventral
