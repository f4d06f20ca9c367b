#include "tests/bench/scenes/conditions.h"

#include <fmt/format.h>

namespace ventral {

std::vector<Condition> ListConditions() {
  std::vector<Condition> conditions{{.name = "plain"}, {.name = "no object", .copies = 0}};
  for (const float degrees : {15.0F, 30.0F, 45.0F, 90.0F, 135.0F, 180.0F}) {
    conditions.push_back({.name = fmt::format("tilt {:g}°", degrees), .tilt_degrees = degrees});
  }
  for (const float share : {0.1F, 0.25F, 0.4F, 0.5F}) {
    conditions.push_back({.name = fmt::format("{:g}% hidden", 100 * share), .hidden = share});
  }
  for (const float share : {0.15F, 0.2F, 0.7F, 1.0F}) {
    conditions.push_back({.name = fmt::format("size {:g}", share), .size = share});
  }
  for (const double gain : {0.25, 0.5, 1.5}) {
    conditions.push_back(
        {.name = fmt::format("light x {:g}", gain), .gain = cv::Scalar::all(gain)});
  }
  conditions.push_back({.name = "warm light", .gain = {0.75, 1, 1.25}});
  conditions.push_back({.name = "cool light", .gain = {1.25, 1, 0.75}});
  for (const int copies : {2, 4, 6}) {
    conditions.push_back({.name = fmt::format("{} copies", copies), .copies = copies});
  }
  return conditions;
}

}  // namespace ventral
