#pragma once

#include <span>
#include <vector>

#include "core/enrollment/segment/discriminant.h"
#include "core/enrollment/segment/marks.h"
#include "core/enrollment/segment/motion.h"

namespace ventral {

// Pictures of one object, and all else that is known of them.
struct Sightings {
  std::vector<Patches> patches;
  std::vector<Marks> marks;  // In a picture of kMarksSize.
  bool video = false;
  Motion motion;

  [[nodiscard]] bool marked() const;
};

inline const cv::Size kMarksSize(1000, 1000);

// What a first guess at the object goes by. Each has a map for each picture.
struct Clues {
  Maps object;      // Weights of its likely patches.
  Maps background;  //
  Maps prior;       // Chooses among separate blobs.
  // How far a patch's match in the other pictures stands above its matches along their borders and
  // in unrelated photos. It is 1 for a lone picture.
  Maps shared;
};

Clues GatherClues(const Sightings& sightings, const cv::Mat1f& unrelated);

// 1 on the outermost patches, and 0 within.
cv::Mat1f BorderMap(cv::Size grid);

// The weight that the marks give each patch as the object's, and the patch that holds one of them.
cv::Mat1f MarksMap(const Marks& marks, cv::Size grid);
cv::Point PatchAt(cv::Point point, cv::Size grid);

}  // namespace ventral
