#pragma once

#include <string>

#include "core/base/error.h"
#include "core/gallery/gallery.h"
#include "core/gallery/label.h"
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

inline Addition WithViews(Addition addition, const v1::Draft& draft) {
  addition.model_hash = draft.model_hash();
  for (const v1::DraftView& view : draft.views())
    addition.views.push_back({ToStoredView(view.stored()), view.features()});
  return addition;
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
