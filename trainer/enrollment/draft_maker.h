#pragma once

#include <memory>

#include "client/upload.h"
#include "core/gallery/gallery.h"
#include "core/recognition/model.h"
#include "ventral/v1/trainer_job.pb.h"

namespace ventral {

// Does all of an enrollment but store it: cuts out the views, describes them, and checks them.
// `dinov2` is as in EnrollmentOptions.
v1::Draft MakeDraft(const Upload& upload, const std::shared_ptr<const Model>& model,
                    const std::filesystem::path& dinov2, Gallery& gallery);

}  // namespace ventral
