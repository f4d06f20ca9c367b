#pragma once

#include "core/base/geometry/image_pyramid.h"
#include "core/recognition/presets/realtime_index.h"
#include "core/recognition/search/voting.h"
#include "core/recognition/verify/match.h"

namespace ventral {

// Looks at places in one frame. Each look aligns the object's views anew, adds to the evidence and
// weighs all of it. It refers to the index and the picture. Thread-safe.
class Examiner {
 public:
  // With `slack`, in log odds, places get looks that are not worth their time. A verifier needs
  // those to learn from.
  Examiner(const RealtimeIndex& index, const ImagePyramid& picture, float slack = 0);

  [[nodiscard]] float slack() const { return slack_; }
  [[nodiscard]] const RealtimeIndex& index() const { return index_; }
  [[nodiscard]] const ImagePyramid& picture() const { return picture_; }
  [[nodiscard]] bool colorless() const { return colorless_; }
  [[nodiscard]] cv::Size frame() const { return picture_.size(); }
  // The cells to search this frame with.
  [[nodiscard]] const CellIndex& cells() const {
    return colorless_ ? index_.gray() : index_.coarse();
  }

  // The three looks, which a match gets in this order.
  [[nodiscard]] Match LookCoarsely(const Place& place) const;
  void LookWithIt(Match& match) const;
  void LookFinely(Match& match, int most_redraws = 2) const;
  [[nodiscard]] bool IsWorthAFineLook(const Match& match) const;

  // Repeats the last two from where they ended. A lucky fit seldom comes twice, and a true one
  // improves. The match keeps the better pose, and the mean of both log odds.
  void LookAgain(Match& match) const;

  // Weighs another object on the very patches of a match that had all looks, so that one which is
  // the same gets the same evidence. `turn` takes its views to the match's.
  [[nodiscard]] Match WeighInstead(const Match& match, int object, const KnownView& view,
                                   float turn_degrees) const;

 private:
  [[nodiscard]] std::shared_ptr<const RectifiedPatch> Redraw(const Match& match,
                                                             Scrutiny scrutiny) const;
  void CompareWithIt(Match& match) const;
  void CompareFinely(Match& match) const;
  void JudgeFinally(Match& match) const;
  void Settle(Match& match, const Pose& pose) const;
  void Judge(const VerifierWeights& verifier, std::vector<float> measurements, Match& match) const;

  const RealtimeIndex& index_;
  const ImagePyramid& picture_;
  const Verifiers& verifiers_;
  bool colorless_;
  float slack_;
};

}  // namespace ventral
