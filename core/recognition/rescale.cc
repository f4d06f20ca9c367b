#include "core/recognition/rescale.h"

namespace ventral {

void Rescale(Answer& answer, cv::Size from, const cv::Rect& to) {
  const auto move_box = [&](cv::Rect& box) {
    const auto move = [&](cv::Point corner) {
      return to.tl() + cv::Point(int64_t{corner.x} * to.width / from.width,
                                 int64_t{corner.y} * to.height / from.height);
    };
    box = {move(box.tl()), move(box.br())};
  };
  const cv::Matx23f map(1.0F * to.width / from.width, 0, to.x, 0, 1.0F * to.height / from.height,
                        to.y);
  const auto move_point = [&](cv::Point2f& point) { point = map * cv::Vec3f(point.x, point.y, 1); };
  const auto move_detection = [&](Detection& detection) {
    move_box(detection.box);
    for (cv::Point2f& corner : detection.outline) move_point(corner);
    move_point(detection.oriented_box.center);
    detection.oriented_box.width *= map(0, 0);
    detection.oriented_box.height *= map(0, 0);
    detection.view_to_frame =
        map.get_minor<2, 2>(0, 0) * detection.view_to_frame + cv::Matx23f(0, 0, to.x, 0, 0, to.y);
  };
  for (Detection& detection : answer.detections) move_detection(detection);
  for (ExplainedPlace& place : answer.explained) move_detection(place.detection);
  for (CandidatePlace& candidate : answer.candidates) move_box(candidate.box);
}

}  // namespace ventral
