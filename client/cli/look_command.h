#pragma once

#include <string>
#include <vector>

#include "client/cli/search_arguments.h"
#include "client/client.h"

namespace ventral {

struct LookArguments {
  std::vector<std::string> inputs;
  bool json = false;
  SearchArguments search;
  std::string output;
  std::string depth;  // A PNG for the only picture, or a folder with one named as each picture.
};

// Print a result for each frame, in order. An input that fails is named on standard error, the
// others are still processed, and the result is false.
bool RecognizeInputs(const Client& client, const LookArguments& arguments);
bool ClassifyInputs(const Client& client, const LookArguments& arguments);

}  // namespace ventral
