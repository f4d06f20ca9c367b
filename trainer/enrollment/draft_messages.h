#pragma once

#include <algorithm>
#include <string>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/gallery/gallery.h"
#include "core/gallery/label.h"
#include "proto/cpp/box.h"
#include "ventral/v1/gallery.pb.h"
#include "ventral/v1/trainer_job.pb.h"

// Between the enrollment messages and the gallery, for the two programs that write to one.
namespace ventral {

// Refuses, before any work is done, what the gallery would refuse after it.
inline void ValidateSettings(const v1::EnrollmentSettings& settings) {
  NormalizeLabel(settings.label());
  if (settings.has_max_views() &&
      (settings.max_views() < 1 || settings.max_views() > kMaxViewsPerObject)) {
    throw Error(Error::Code::kInvalidArgument,
                "max_views is " + std::to_string(settings.max_views()) + "; it must be from 1 to " +
                    std::to_string(kMaxViewsPerObject));
  }
}

inline StoredView ToStoredView(const v1::StoredView& view) {
  return {view.pixels_jpeg(), view.mask_png(),
          view.has_turn_degrees() ? std::optional(view.turn_degrees()) : std::nullopt};
}

inline v1::StoredView ToMessage(const StoredView& view) {
  v1::StoredView message;
  message.set_pixels_jpeg(view.pixels_jpeg);
  message.set_mask_png(view.mask_png);
  if (view.turn_degrees) message.set_turn_degrees(*view.turn_degrees);
  return message;
}

// With no views yet.
inline Addition ToAddition(const v1::EnrollmentSettings& settings, std::string input_digest) {
  return {settings.label(), {}, "", settings.idempotency_key(), std::move(input_digest)};
}

// `file` is any client's name or path. Numbers that no frame has become 0.
inline ViewSource ToSource(const std::string& file, int frame, const v1::Box& box) {
  constexpr size_t kMaxNameBytes = 255;
  const std::string name = file.substr(file.find_last_of("/\\") + 1, kMaxNameBytes);
  const auto natural = [](int number) { return std::max(0, number); };
  return {Printable(name),
          natural(frame),
          {natural(box.x()), natural(box.y()), natural(box.width()), natural(box.height())}};
}

inline v1::ViewSource ToMessage(const ViewSource& source) {
  v1::ViewSource message;
  message.set_name(source.name);
  message.set_frame(source.frame);
  *message.mutable_box() = ToBox(source.box);
  return message;
}

// With the draft's views, but for those that the decision leaves out.
inline Addition WithViews(Addition addition, const v1::Draft& draft,
                          const v1::PreviewDecision& decision) {
  const auto& leave_out = decision.leave_out();
  for (const int number : leave_out) {
    if (number >= 1 && number <= draft.views_size()) continue;
    throw Error(Error::Code::kInvalidArgument, "there is no view " + std::to_string(number) +
                                                   " to leave out: they run from 1 to " +
                                                   std::to_string(draft.views_size()));
  }
  addition.model_hash = draft.model_hash();
  for (int i = 0; i < draft.views_size(); ++i) {
    if (std::ranges::count(leave_out, i + 1) > 0) continue;
    const v1::ViewOrigin& origin = draft.report().views(i);
    addition.views.push_back({ToStoredView(draft.views(i).stored()), draft.views(i).features(),
                              ToSource(origin.file(), origin.frame(), origin.box()), i + 1});
  }
  return addition;
}

inline v1::UndoEnrollmentResponse Undo(Gallery& gallery, const v1::UndoEnrollmentRequest& request) {
  const Removal removal =
      gallery.Undo(request.label(),
                   request.has_enrollment() ? std::optional(request.enrollment()) : std::nullopt,
                   {request.numbers().begin(), request.numbers().end()});
  v1::UndoEnrollmentResponse response;
  response.set_gallery_version(removal.version);
  response.set_views_removed(removal.views_removed);
  response.set_views_left(removal.views_left);
  return response;
}

inline v1::EnrollmentReceipt ToMessage(const Receipt& receipt) {
  v1::EnrollmentReceipt message;
  message.set_views_added(receipt.views_added);
  message.set_views_total(receipt.views_total);
  message.set_gallery_version(receipt.version);
  message.set_repeated(receipt.repeated);
  return message;
}

}  // namespace ventral
