#pragma once

#include <optional>
#include <vector>

#include "core/enrollment/segment/locate.h"
#include "core/enrollment/segment/outline.h"
#include "core/enrollment/select/candidate.h"
#include "core/enrollment/shot.h"

// From shots of one object to cut-outs of it, in two steps that videos and stills share.
namespace ventral {

Pictures PicturesOf(const std::vector<Shot>& shots);

Location LocateInShots(const std::vector<Shot>& shots, bool video, const Motion& motion,
                       const EnrollmentOptions& options);

// `rough` has a mask of that kind for each shot, which only those without a box need. A shot in
// which nothing is found gives nothing.
std::vector<std::optional<Candidate>> CutOutShots(const std::vector<Shot>& shots,
                                                  const Location& rough, CloseUp::Rough kind,
                                                  const EnrollmentOptions& options);

}  // namespace ventral
