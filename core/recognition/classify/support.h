#pragma once

#include <vector>

#include "core/recognition/search/voting.h"

namespace ventral {

// How strongly a picture of one object speaks for each enrolled one, wherever in a view its cells
// match: local naive Bayes nearest neighbor. It bears turns that no stored view can be bent to.
std::vector<float> GatherSupport(const Ballot& ballot);

}  // namespace ventral
