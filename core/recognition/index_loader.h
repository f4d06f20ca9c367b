#pragma once

#include <memory>

#include "core/gallery/gallery.h"
#include "core/recognition/index.h"

namespace ventral {

// The gallery as it is now, ready for search. Features that the cache lacks for this model, or
// holds damaged, are computed and cached. Objects that did not change are shared with `previous`,
// an earlier index of the same gallery. A view whose pixels are damaged is left out, and listed.
// Most of a large index is mapped from files in the gallery's index folder, which this keeps up.
std::shared_ptr<const Index> LoadIndex(Gallery& gallery, const std::shared_ptr<const Model>& model,
                                       const Index* previous = nullptr);

}  // namespace ventral
