#pragma once

#include "core/gallery/gallery.h"
#include "core/recognition/model.h"
#include "ventral/v1/gallery.pb.h"

// Objects on their way to or from another server.
namespace ventral {

// Leaves out what an import would, and lists it.
v1::ExportObjectResponse ExportObject(Gallery& gallery, const std::string& label);

struct Import {
  Addition addition;
  std::vector<std::string> left_out;  // Each damaged view, with the cause.
};

// Describes each view with `model`, which also proves that it can be served. Throws Error if none
// can.
Import PrepareImport(const v1::StoredObject& object, const Model& model);

}  // namespace ventral
