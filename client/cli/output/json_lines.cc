#include "client/cli/output/json_lines.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "client/cli/output/camera_text.h"

namespace ventral {
namespace {

using Json = nlohmann::ordered_json;

// A file name need not be UTF-8.
std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

// To four decimals, or a float would print with seventeen.
double Rounded(float value) { return std::round(value * 1e4) / 1e4; }

Json ToJson(const v1::LabelScore& entry) {
  return {{"label", entry.label()}, {"score", Rounded(entry.score())}};
}

Json ToJson(const v1::Box& box) {
  return {{"x", box.x()}, {"y", box.y()}, {"width", box.width()}, {"height", box.height()}};
}

// In seconds since 1970.
double ToJson(const google::protobuf::Timestamp& time) {
  return (time.seconds() * 1'000'000 + std::lround(time.nanos() / 1e3)) / 1e6;
}

Json ToJson(const v1::Detection& detection) {
  Json json = {{"label", detection.label()},
               {"score", Rounded(detection.score())},
               {"box", ToJson(detection.box())},
               {"view_id", detection.view_id()},
               {"tilt_degrees", Rounded(detection.tilt_degrees())}};
  if (detection.has_turn_degrees()) json["turn_degrees"] = Rounded(detection.turn_degrees());
  if (detection.has_runner_up()) json["runner_up"] = ToJson(detection.runner_up());
  if (detection.track_id() == 0) return json;
  json["track_id"] = detection.track_id();
  json["observed"] = detection.observed();
  json["last_seen"] = ToJson(detection.last_seen());
  if (!detection.observed()) return json;
  json["raw_box"] = ToJson(detection.raw_box());
  json["raw_score"] = Rounded(detection.raw_score());
  return json;
}

Json ToJson(const v1::DamagedView& view) {
  return {{"label", view.label()}, {"view_id", view.view_id()}};
}

template <typename Messages>
Json ToJsonArray(const Messages& messages) {
  Json array = Json::array();
  for (const auto& message : messages) array.push_back(ToJson(message));
  return array;
}

}  // namespace

std::string JsonLine(const std::string& source, int frame, const v1::RecognizeResponse& response) {
  return Dump(
      {{"source", source}, {"frame", frame}, {"detections", ToJsonArray(response.detections())}});
}

std::string JsonLine(const std::string& source, int frame, const v1::ClassifyResponse& response) {
  return Dump({{"source", source},
               {"frame", frame},
               {"known", response.known()},
               {"ranking", ToJsonArray(response.ranking())}});
}

std::string JsonLine(const std::string& source, const Sighting& sighting) {
  const v1::FrameInfo& frame = sighting.result.frame();
  return Dump({{"source", source},
               {"frame", std::stoll(frame.id())},
               {"timestamp", ToJson(frame.timestamp())},
               {"dropped", sighting.dropped},
               {"detections", ToJsonArray(sighting.result.detections())}});
}

std::string JsonLine(const v1::CameraStatus& camera) {
  Json json = {{"name", camera.name()},
               {"state", StateName(camera.state())},
               {"frames_searched", camera.frames_searched()},
               {"frames_dropped", camera.frames_dropped()},
               {"frames_damaged", camera.frames_damaged()}};
  if (!camera.error().empty()) json["error"] = camera.error();
  if (camera.has_last_frame()) json["last_frame"] = ToJson(camera.last_frame());
  return Dump(json);
}

std::string JsonLine(const v1::ObjectSummary& object) {
  return Dump({{"label", object.label()}, {"views", object.views()}});
}

std::string JsonLine(const std::string& label, const v1::View& view) {
  Json json = {{"label", label}, {"view_id", view.id()}};
  if (view.has_turn_degrees()) json["turn_degrees"] = Rounded(view.turn_degrees());
  if (view.damaged()) json["damaged"] = true;
  if (view.has_enrollment()) json["enrollment"] = view.enrollment();
  if (view.has_number()) json["number"] = view.number();
  if (const v1::ViewSource& source = view.source(); view.has_source())
    json["source"] = {
        {"name", source.name()}, {"frame", source.frame()}, {"box", ToJson(source.box())}};
  return Dump(json);
}

std::string JsonLine(const v1::GetServerInfoResponse& info) {
  return Dump({{"version", info.version()},
               {"model_preset", info.model_preset()},
               {"model_hash", info.model_hash()},
               {"gallery_version", info.gallery_version()},
               {"objects", info.objects()},
               {"views", info.views()},
               {"threads", info.threads()},
               {"damaged_views", ToJsonArray(info.damaged_views())}});
}

}  // namespace ventral
