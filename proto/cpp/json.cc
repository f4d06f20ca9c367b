#include "proto/cpp/json.h"

#include <cmath>
#include <map>

namespace ventral {

// A file name need not be UTF-8.
std::string Dump(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

double Rounded(float value, int decimals) {
  const double unit = std::pow(10, decimals);
  return std::round(value * unit) / unit;
}

Json ToJson(const v1::LabelScore& entry) {
  return {{"label", entry.label()}, {"score", Rounded(entry.score())}};
}

Json ToJson(const v1::Box& box) {
  return {{"x", box.x()}, {"y", box.y()}, {"width", box.width()}, {"height", box.height()}};
}

double ToJson(const google::protobuf::Timestamp& time) {
  return (time.seconds() * 1'000'000 + std::lround(time.nanos() / 1e3)) / 1e6;
}

Json ToJson(const v1::Vertex& corner) { return {Rounded(corner.x(), 1), Rounded(corner.y(), 1)}; }

Json ToJson(const v1::Vector3& vector) {
  return {Rounded(vector.x()), Rounded(vector.y()), Rounded(vector.z())};
}

Json ToJson(const v1::OrientedBox& box) {
  return {{"center", {Rounded(box.center_x(), 1), Rounded(box.center_y(), 1)}},
          {"width", Rounded(box.width(), 1)},
          {"height", Rounded(box.height(), 1)},
          {"degrees", Rounded(box.degrees(), 1)}};
}

Json ToJson(const v1::Placement& placement) {
  return {{"position", ToJson(placement.position())},
          {"extent", ToJson(placement.extent())},
          {"axes", ToJsonArray(placement.axes())},
          {"estimated", placement.estimated()}};
}

Json ToJson(const v1::ObjectProperties& properties) {
  Json json = Json::object();
  if (properties.has_threshold()) json["threshold"] = Rounded(properties.threshold());
  if (properties.has_size_meters()) json["size_meters"] = Rounded(properties.size_meters());
  if (!properties.data().empty())
    json["data"] =
        std::map<std::string, std::string>(properties.data().begin(), properties.data().end());
  return json;
}

Json ToJson(const v1::Detection& detection) {
  Json json = {{"label", detection.label()},
               {"score", Rounded(detection.score())},
               {"box", ToJson(detection.box())},
               {"view_id", detection.view_id()},
               {"tilt_degrees", Rounded(detection.tilt_degrees())}};
  if (detection.has_turn_degrees()) json["turn_degrees"] = Rounded(detection.turn_degrees());
  if (detection.has_runner_up()) json["runner_up"] = ToJson(detection.runner_up());
  json["outline"] = ToJsonArray(detection.outline());
  json["oriented_box"] = ToJson(detection.oriented_box());
  for (int i = 0; i < detection.view_to_frame_size(); ++i)
    json["view_to_frame"][i / 3].push_back(Rounded(detection.view_to_frame(i), 2));
  if (detection.has_placement()) json.update(ToJson(detection.placement()));
  json.update(ToJson(detection.properties()));
  if (detection.track_id() == 0) return json;
  json["track_id"] = detection.track_id();
  json["observed"] = detection.observed();
  json["last_seen"] = ToJson(detection.last_seen());
  if (!detection.observed()) return json;
  json["raw_box"] = ToJson(detection.raw_box());
  json["raw_score"] = Rounded(detection.raw_score());
  return json;
}

Json ToJson(const v1::Event& event) {
  Json json = {{"event", event.kind() == v1::EVENT_KIND_APPEARED ? "appeared" : "left"},
               {"timestamp", ToJson(event.timestamp())}};
  if (event.kind() == v1::EVENT_KIND_LEFT) json["interrupted"] = event.interrupted();
  json.update(ToJson(event.detection()));
  json.erase("observed");  // It was, when it was last reported.
  return json;
}

}  // namespace ventral
