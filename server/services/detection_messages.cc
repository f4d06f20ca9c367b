#include "server/services/detection_messages.h"

#include "proto/cpp/box.h"
#include "proto/cpp/timestamp.h"
#include "server/services/property_messages.h"

namespace ventral {
namespace {

void WriteVector(const cv::Vec3f& vector, v1::Vector3& message) {
  message.set_x(vector[0]);
  message.set_y(vector[1]);
  message.set_z(vector[2]);
}

// What a Detection and a Candidate share.
void WritePlace(const Detection& detection, auto& message) {
  message.set_score(detection.score);
  *message.mutable_box() = ToBox(detection.box);
  message.set_view_id(detection.view_id);
  for (const cv::Point2f corner : detection.outline) {
    v1::Vertex& vertex = *message.add_outline();
    vertex.set_x(corner.x);
    vertex.set_y(corner.y);
  }
}

void WriteGeometry(const Detection& detection, v1::Detection& message) {
  v1::OrientedBox& box = *message.mutable_oriented_box();
  box.set_center_x(detection.oriented_box.center.x);
  box.set_center_y(detection.oriented_box.center.y);
  box.set_width(detection.oriented_box.width);
  box.set_height(detection.oriented_box.height);
  box.set_degrees(detection.oriented_box.degrees);
  for (const float number : detection.view_to_frame.val) message.add_view_to_frame(number);
  if (!detection.placement) return;
  v1::Placement& placement = *message.mutable_placement();
  WriteVector(detection.placement->position, *placement.mutable_position());
  WriteVector(detection.placement->extent, *placement.mutable_extent());
  for (const cv::Vec3f& axis : detection.placement->axes) WriteVector(axis, *placement.add_axes());
  placement.set_estimated(detection.placement->estimated);
}

}  // namespace

v1::LabelScore ToMessage(const LabelScore& entry) {
  v1::LabelScore message;
  message.set_label(entry.label);
  message.set_score(entry.score);
  return message;
}

v1::Detection ToMessage(const Detection& detection) {
  v1::Detection message;
  message.set_label(detection.label);
  WritePlace(detection, message);
  WriteGeometry(detection, message);
  if (detection.properties != ObjectProperties())
    *message.mutable_properties() = ToMessage(detection.properties);
  if (detection.turn_degrees) message.set_turn_degrees(*detection.turn_degrees);
  message.set_tilt_degrees(detection.tilt_degrees);
  if (detection.runner_up) *message.mutable_runner_up() = ToMessage(*detection.runner_up);
  const Track track = detection.track.value_or(Track{0, true, {}, detection.box, detection.score});
  message.set_observed(track.observed);
  message.set_track_id(track.id);
  if (detection.track) *message.mutable_last_seen() = ToMessage(track.last_seen);
  if (!track.observed) return message;
  *message.mutable_raw_box() = ToBox(track.raw_box);
  message.set_raw_score(track.raw_score);
  return message;
}

v1::Event ToMessage(const TrackEvent& event) {
  v1::Event message;
  message.set_kind(event.kind == TrackEvent::Kind::kAppeared ? v1::EVENT_KIND_APPEARED
                                                             : v1::EVENT_KIND_LEFT);
  *message.mutable_timestamp() = ToMessage(event.time);
  *message.mutable_detection() = ToMessage(event.detection);
  message.set_interrupted(event.interrupted);
  return message;
}

v1::Candidate ToMessage(const ExplainedPlace& place) {
  static_assert(v1::OUTCOME_FOUND + static_cast<int>(ExplainedPlace::Outcome::kCounterExample) ==
                v1::OUTCOME_LOST_AT_COUNTER_EXAMPLE);
  v1::Candidate message;
  message.set_outcome(
      static_cast<v1::Outcome>(v1::OUTCOME_FOUND + static_cast<int>(place.outcome)));
  WritePlace(place.detection, message);
  message.set_rival(place.rival);
  return message;
}

}  // namespace ventral
