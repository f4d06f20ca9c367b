#include "client/cli/json_lines.h"

#include <cmath>
#include <nlohmann/json.hpp>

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

Json ToJson(const v1::Detection& detection) {
  const v1::Box& box = detection.box();
  Json json = {
      {"label", detection.label()},
      {"score", Rounded(detection.score())},
      {"box", {{"x", box.x()}, {"y", box.y()}, {"width", box.width()}, {"height", box.height()}}},
      {"view_id", detection.view_id()},
      {"tilt_degrees", Rounded(detection.tilt_degrees())}};
  if (detection.has_turn_degrees()) json["turn_degrees"] = Rounded(detection.turn_degrees());
  if (detection.has_runner_up()) json["runner_up"] = ToJson(detection.runner_up());
  return json;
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

std::string JsonLine(const v1::ObjectSummary& object) {
  return Dump({{"label", object.label()}, {"views", object.views()}});
}

std::string JsonLine(const std::string& label, const v1::View& view) {
  Json json = {{"label", label}, {"view_id", view.id()}};
  if (view.has_turn_degrees()) json["turn_degrees"] = Rounded(view.turn_degrees());
  return Dump(json);
}

std::string JsonLine(const v1::GetServerInfoResponse& info) {
  return Dump({{"version", info.version()},
               {"model_preset", info.model_preset()},
               {"model_hash", info.model_hash()},
               {"gallery_version", info.gallery_version()},
               {"objects", info.objects()},
               {"views", info.views()},
               {"threads", info.threads()}});
}

}  // namespace ventral
