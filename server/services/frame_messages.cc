#include "server/services/frame_messages.h"

#include "core/cortex/readout.h"
#include "proto/cpp/box.h"
#include "proto/cpp/status.h"
#include "server/services/detection_messages.h"

namespace ventral {
namespace {

RawPicture ToPicture(const v1::RawImage& raw) {
  const std::endian order = raw.is_bigendian() ? std::endian::big : std::endian::little;
  return {raw.data(), raw.width(), raw.height(), raw.step(), raw.encoding(), order};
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

void WriteSearch(const FrameResult& result, auto& response) {
  const Answer& answer = result.answer;
  *response.mutable_detections() = ToMessages(answer.detections);
  response.set_jpeg(result.jpeg);
  if (!answer.activity) return;
  AddActivity("V1", answer.activity->v1, *response.mutable_activity());
  AddActivity("V2", answer.activity->v2, *response.mutable_activity());
  AddActivity("V4", answer.activity->v4, *response.mutable_activity());
  if (answer.activity->it.width() > 0)
    AddActivity("IT", answer.activity->it, *response.mutable_activity());
}

}  // namespace

FramePicture ToPicture(const v1::Frame& frame) {
  if (frame.has_image()) return EncodedPicture{frame.image(), frame.bayer_encoding()};
  Require(frame.has_raw(), "the request has no frame.image or frame.raw");
  return ToPicture(frame.raw());
}

Intrinsics ToIntrinsics(const v1::Intrinsics& lens) {
  return {lens.fx(),
          lens.fy(),
          lens.cx(),
          lens.cy(),
          {lens.width(), lens.height()},
          {lens.distortion().begin(), lens.distortion().end()},
          lens.fisheye()};
}

FrameJob ToJob(const v1::Frame& frame, const v1::SearchOptions& options,
               std::optional<int> usual_min_size) {
  FrameJob job;
  job.picture = ToPicture(frame);
  if (frame.has_raw_depth()) job.depth = ToPicture(frame.raw_depth());
  if (frame.has_depth_png()) job.depth = EncodedPicture{frame.depth_png()};
  job.include_frame = options.include_frame();
  Query& query = job.query;
  if (options.has_threshold()) query.threshold = options.threshold();
  if (options.has_region()) query.region = ToRect(options.region());
  query.min_size = options.has_min_size() ? options.min_size() : usual_min_size;
  query.labels.assign(options.labels().begin(), options.labels().end());
  query.activity = options.activity();
  query.explain = options.explain();
  if (frame.has_intrinsics()) query.intrinsics = ToIntrinsics(frame.intrinsics());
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

void WriteResult(const FrameResult& result, v1::RecognizeResponse& response) {
  WriteSearch(result, response);
  *response.mutable_candidates() = ToMessages(result.answer.explained);
}

v1::RecognizeStreamResponse ToStreamResponse(const v1::Frame& frame, const FrameResult& result) {
  v1::RecognizeStreamResponse response;
  *response.mutable_frame() = ToFrameInfo(frame, result);
  response.set_frames_dropped(result.dropped);
  WriteSearch(result, response);
  *response.mutable_events() = ToMessages(result.answer.events);
  if (result.error) {
    const grpc::Status status = ToStatus(*result.error);
    response.mutable_error()->set_code(status.error_code());
    response.mutable_error()->set_message(status.error_message());
  }
  return response;
}

void WriteResult(const FrameResult& result, v1::ClassifyResponse& response) {
  response.set_known(result.answer.known);
  *response.mutable_ranking() = ToMessages(result.answer.ranking);
}

}  // namespace ventral
