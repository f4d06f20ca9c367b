#include "core/recognition/presets/realtime_model.h"

#include "core/recognition/presets/realtime_index.h"
#include "core/recognition/views/view_drawing.h"

namespace ventral {

RealtimeModel::RealtimeModel(Weights weights, std::string hash)
    : Model(std::move(hash)),
      weights_(std::move(weights)),
      cortex_(weights_.cortex),
      readout_(weights_.readout),
      vocabulary_(weights_.words, weights_.subwords),
      negatives_(weights_.negatives),
      it_(weights_.it),
      it_negatives_(weights_.it_negatives),
      gists_(weights_.gist) {}

ViewFeatures RealtimeModel::Describe(const CutOut& view) const {
  return DrawViewFeatures(*this, view);
}

std::shared_ptr<const Index> RealtimeModel::MakeIndex(IndexContents contents) const {
  return std::make_shared<const RealtimeIndex>(
      std::static_pointer_cast<const RealtimeModel>(shared_from_this()), std::move(contents));
}

}  // namespace ventral
