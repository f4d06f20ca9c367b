#pragma once

#include <algorithm>
#include <sstream>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "ventral/v1/frame.pb.h"

namespace ventral {

// Reads "FX,FY,CX,CY", and after it any coefficients of distortion.
inline v1::Intrinsics ParseIntrinsics(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream input(text);
  std::vector<double> numbers;
  for (double number = 0; input >> number;) numbers.push_back(number);
  Require(input.eof() && numbers.size() >= 4,
          "intrinsics must be FX,FY,CX,CY in pixels, such as 600,600,319.5,239.5");
  v1::Intrinsics intrinsics;
  intrinsics.set_fx(numbers[0]);
  intrinsics.set_fy(numbers[1]);
  intrinsics.set_cx(numbers[2]);
  intrinsics.set_cy(numbers[3]);
  intrinsics.mutable_distortion()->Assign(numbers.begin() + 4, numbers.end());
  return intrinsics;
}

}  // namespace ventral
