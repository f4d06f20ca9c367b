#include "server/object_transfer.h"

#include "core/error.h"
#include "core/gallery/label.h"
#include "core/recognition/known_object.h"
#include "proto/programs/draft.h"

namespace ventral {

v1::StoredObject ExportObject(Gallery& gallery, const std::string& label) {
  v1::StoredObject object;
  object.set_label(label);
  for (const ViewEntry& entry : gallery.Find(label).views) {
    const std::optional<StoredView> stored = gallery.ReadView(entry.id);
    if (!stored)
      throw Error(Error::Code::kUnavailable,
                  "\"" + label + "\" changed during its export; try again");
    *object.add_views() = ToMessage(*stored);
  }
  return object;
}

Addition ToAddition(const v1::StoredObject& object, const Model& model) {
  constexpr size_t kMaxViewBytes = 6 * kMaxViewSide * kMaxViewSide;  // Noise takes less.
  ValidateLabel(object.label());
  if (object.views_size() > kMaxViewsPerObject) {
    throw Error(Error::Code::kResourceExhausted,
                "an object can have " + std::to_string(kMaxViewsPerObject) + " views at most");
  }
  Addition addition{object.label(), {}, model.hash(), ""};
  for (const v1::StoredView& view : object.views()) {
    StoredView stored = ToStoredView(view);
    try {
      if (view.ByteSizeLong() > kMaxViewBytes ||
          !(view.turn_degrees() >= 0 && view.turn_degrees() <= 360)) {
        throw Error(Error::Code::kInvalidArgument,
                    "it is too large, or its turn is not from 0 to 360");
      }
      std::string features = DescribeView(model, DecodeView(stored));
      (void)KnownView(0, std::nullopt, features);
      addition.views.push_back({std::move(stored), std::move(features)});
    } catch (const Error& error) {
      throw Error(Error::Code::kInvalidArgument, "view " +
                                                     std::to_string(addition.views.size() + 1) +
                                                     " cannot be imported: " + error.what());
    }
  }
  return addition;
}

}  // namespace ventral
