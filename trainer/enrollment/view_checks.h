#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/enrollment/enrollment.h"
#include "core/recognition/index.h"
#include "core/recognition/query.h"

// What the recognizer makes of a new enrollment. The model must be one that can search.
namespace ventral {

// A view that the others do not recognize is dropped if it is one of a few such frames of a video,
// and otherwise marked as doubtful. `features` has those of each view, and loses the same ones.
void CheckAgainstEachOther(const Model& model, Enrollment& enrollment,
                           std::vector<std::string>& features);

// Advises if the object is found in its own frames, away from where it was cut.
void CheckAgainstBackground(const Model& model, const std::vector<std::string>& features,
                            Enrollment& enrollment);

// Advises if `label` has stored views, and none resembles these. Returns the other objects that
// these are taken for, most alike first.
std::vector<LabelScore> CheckAgainstGallery(const Index& index, const std::string& label,
                                            Enrollment& enrollment);

}  // namespace ventral
