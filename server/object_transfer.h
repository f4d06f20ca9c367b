#pragma once

#include "core/cortex/model.h"
#include "core/gallery/gallery.h"
#include "ventral/v1/gallery.pb.h"

// Objects on their way to or from another server.
namespace ventral {

v1::StoredObject ExportObject(Gallery& gallery, const std::string& label);

// Describes each view with `model`, which also proves that it can be served. Throws Error if not.
Addition ToAddition(const v1::StoredObject& object, const Model& model);

}  // namespace ventral
