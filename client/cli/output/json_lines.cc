#include "client/cli/output/json_lines.h"

#include "client/cli/output/camera_text.h"
#include "client/cli/output/outcome_text.h"
#include "proto/cpp/json.h"

namespace ventral {
namespace {

std::string Line(const Json& json) { return Dump(json) + '\n'; }

}  // namespace

std::string JsonLine(const std::string& source, int frame, const v1::RecognizeResponse& response) {
  return Line(
      {{"source", source}, {"frame", frame}, {"detections", ToJsonArray(response.detections())}});
}

std::string JsonLine(const std::string& source, int frame, const v1::ClassifyResponse& response) {
  return Line({{"source", source},
               {"frame", frame},
               {"known", response.known()},
               {"ranking", ToJsonArray(response.ranking())}});
}

std::string JsonLine(const std::string& source, const Sighting& sighting) {
  const v1::FrameInfo& frame = sighting.result.frame();
  return Line({{"source", source},
               {"frame", std::stoll(frame.id())},
               {"timestamp", ToJson(frame.timestamp())},
               {"dropped", sighting.dropped},
               {"detections", ToJsonArray(sighting.result.detections())},
               {"events", ToJsonArray(sighting.events)}});
}

std::string JsonLine(const std::string& source, const v1::Event& event) {
  Json json = {{"source", source}};
  json.update(ToJson(event));
  return Line(json);
}

std::string JsonLine(const std::string& label, const v1::Candidate& candidate) {
  Json json = {{"label", label},
               {"outcome", OutcomeName(candidate.outcome())},
               {"score", Rounded(candidate.score())},
               {"box", ToJson(candidate.box())},
               {"view_id", candidate.view_id()},
               {"outline", ToJsonArray(candidate.outline())}};
  if (!candidate.rival().empty()) json["rival"] = candidate.rival();
  return Line(json);
}

std::string JsonLine(const std::string& label, const v1::ObjectProperties& properties) {
  Json json = {{"label", label}};
  json.update(ToJson(properties));
  return Line(json);
}

std::string JsonLine(const std::string& label, const v1::CounterExample& other) {
  Json json = {{"label", label}, {"id", other.id()}};
  if (other.damaged()) json["damaged"] = true;
  return Line(json);
}

std::string JsonLine(const v1::CameraStatus& camera) {
  Json json = {{"name", camera.name()},
               {"state", StateName(camera.state())},
               {"frames_searched", camera.frames_searched()},
               {"frames_dropped", camera.frames_dropped()},
               {"frames_damaged", camera.frames_damaged()}};
  if (!camera.error().empty()) json["error"] = camera.error();
  if (camera.has_last_frame()) json["last_frame"] = ToJson(camera.last_frame());
  return Line(json);
}

std::string JsonLine(const v1::ObjectSummary& object) {
  return Line({{"label", object.label()}, {"views", object.views()}});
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
  return Line(json);
}

std::string JsonLine(const v1::GetServerInfoResponse& info) {
  Json damaged = Json::array();
  for (const v1::DamagedView& view : info.damaged_views())
    damaged.push_back({{"label", view.label()}, {"view_id", view.view_id()}});
  return Line({{"version", info.version()},
               {"model_preset", info.model_preset()},
               {"model_hash", info.model_hash()},
               {"gallery_version", info.gallery_version()},
               {"objects", info.objects()},
               {"views", info.views()},
               {"threads", info.threads()},
               {"damaged_views", damaged}});
}

}  // namespace ventral
