#pragma once

#include <string>

#include "trainer/evaluation/curve.h"

namespace ventral {

// Two HTML figures in SVG: precision against recall, and both against the threshold.
std::string DrawCharts(const Curve& curve, const CurvePoint& chosen);

}  // namespace ventral
