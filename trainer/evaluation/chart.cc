#include "trainer/evaluation/chart.h"

#include <fmt/format.h>

#include <string_view>

namespace ventral {
namespace {

// In pixels. Both axes run from 0 to 1.
constexpr int kPlotWidth = 400;
constexpr int kPlotHeight = 260;
constexpr int kPlotMargin = 40;
constexpr int kGridSteps = 5;

using Measure = double (*)(const CurvePoint&);

double PrecisionAt(const CurvePoint& point) { return point.tally.Precision(); }
double RecallAt(const CurvePoint& point) { return point.tally.Recall(); }
double ThresholdAt(const CurvePoint& point) { return point.threshold; }

int PlotX(double value) { return static_cast<int>(kPlotMargin + value * kPlotWidth); }
int PlotY(double value) { return static_cast<int>(kPlotMargin / 4.0 + (1 - value) * kPlotHeight); }

std::string DrawLine(const Curve& curve, const CurvePoint& chosen, Measure x, Measure y,
                     std::string_view color) {
  std::string points;
  for (const CurvePoint& point : curve) {
    const std::string next = fmt::format(" {},{}", PlotX(x(point)), PlotY(y(point)));
    if (!points.ends_with(next)) points += next;
  }
  return fmt::format(R"(<g class="{}"><polyline points="{}"/><circle cx="{}" cy="{}" r="4"/></g>)",
                     color, points, PlotX(x(chosen)), PlotY(y(chosen)));
}

std::string DrawFigure(std::string_view caption, std::string_view x_name, std::string_view lines) {
  std::string grid;
  for (int step = 0; step <= kGridSteps; ++step) {
    const double value = 1.0 * step / kGridSteps;
    grid += fmt::format(R"(<path d="M{x},{top}V{bottom}M{left},{y}H{right}"/>)"
                        R"(<text x="{x}" y="{bottom}" dy="1.3em">{value:g}</text>)"
                        R"(<text x="{left}" y="{y}" dx="-1.3em" dy=".3em">{value:g}</text>)",
                        fmt::arg("x", PlotX(value)), fmt::arg("y", PlotY(value)),
                        fmt::arg("left", PlotX(0)), fmt::arg("right", PlotX(1)),
                        fmt::arg("top", PlotY(1)), fmt::arg("bottom", PlotY(0)),
                        fmt::arg("value", value));
  }
  return fmt::format(R"(<figure><figcaption>{}</figcaption><svg width="{}" height="{}">{}{})"
                     R"(<text x="{}" y="{}" dy="2.8em">{}</text></svg></figure>)",
                     caption, PlotX(1) + kPlotMargin, PlotY(0) + kPlotMargin, grid, lines,
                     PlotX(0.5), PlotY(0), x_name);
}

}  // namespace

std::string DrawCharts(const Curve& curve, const CurvePoint& chosen) {
  return DrawFigure(R"(<b class="precision">Precision</b> against recall)", "recall",
                    DrawLine(curve, chosen, RecallAt, PrecisionAt, "precision")) +
         DrawFigure(R"(<b class="precision">Precision</b> and <b class="recall">recall</b>)",
                    "threshold",
                    DrawLine(curve, chosen, ThresholdAt, PrecisionAt, "precision") +
                        DrawLine(curve, chosen, ThresholdAt, RecallAt, "recall"));
}

}  // namespace ventral
