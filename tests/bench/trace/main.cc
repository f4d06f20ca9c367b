// Learns the areas from generated clips with and without the trace, and prints an SVG figure of a
// neuron's response along a turn. The steadiness of all neurons goes to standard error.
#include <fmt/core.h>

#include <numeric>

#include "core/learning/areas/cortex_learning.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/solid.h"
#include "tests/support/steadiness.h"

namespace ventral {
namespace {

constexpr int kStepDegrees = 3;

// The V4 neuron in the middle column that is most active over the turn, scaled to its peak.
std::vector<float> RespondAlongTurn(const Cortex& cortex) {
  const Solid solid(3);
  std::vector<std::vector<float>> neurons(kV4Neurons);
  for (int turn = 0; turn <= 360; turn += kStepDegrees) {
    cv::Mat frame(72, 72, CV_8UC3, cv::Scalar::all(120));
    Paste(Sprite(solid.Render(turn, 190)), Pose::Similar(64, 0, {36, 36}), frame);
    const Sheet<uint8_t> v4 = cortex.Respond(frame).v4;
    for (int i = 0; i < kV4Neurons; ++i) neurons[i].push_back(v4.At(4, 4)[i]);
  }
  // One that clips would look steady for the wrong reason.
  std::erase_if(neurons, [](const auto& neuron) { return std::ranges::max(neuron) == UINT8_MAX; });
  std::vector<float> responses = std::ranges::max(
      neurons, {}, [](const auto& neuron) { return std::reduce(neuron.begin(), neuron.end()); });
  const float peak = std::ranges::max(responses);
  for (float& response : responses) response /= peak;
  return responses;
}

void DrawPanel(int top, std::string_view title, const std::vector<float>& responses) {
  fmt::print(R"svg(<g transform="translate(30 {})"><text y="-8">{}</text>)svg", top, title);
  fmt::print(R"(<text x="-14" y="8">1</text><text x="-14" y="80">0</text>)");
  fmt::print(R"(<path d="M0 0V80H720" fill="none" stroke="#999"/>)");
  fmt::print(R"(<polyline fill="none" stroke="#1f6feb" stroke-width="2" points=")");
  for (size_t i = 0; i < responses.size(); ++i) {
    fmt::print("{},{:.0f} ", 2 * i * kStepDegrees, 80 * (1 - responses[i]));
  }
  fmt::print("\"/></g>\n");
}

void DrawFigure() {
  const Progress quiet = [](std::string_view, double) {};
  const std::vector<Clip> clips = FilmClips({}, 1000, 1, quiet);
  const std::vector<Clip> unseen = FilmClips({}, 300, 2, quiet);
  fmt::print(
      R"(<svg xmlns="http://www.w3.org/2000/svg" width="780" height="250" )"
      R"(font-family="sans-serif" font-size="13"><rect width="780" height="250" fill="#fff"/>)");
  for (const Ablation ablation : {Ablation::kNone, Ablation::kNoTrace}) {
    const bool traced = ablation == Ablation::kNone;
    const char* title = traced ? "with the trace" : "without it";
    const Cortex cortex(LearnCortex(clips, {}, ablation, 1, quiet));
    DrawPanel(traced ? 26 : 140, title, RespondAlongTurn(cortex));
    fmt::print(stderr, "steadiness {}: V2 {:.3f}, V4 {:.3f}\n", title,
               Steadiness(cortex, unseen, &Activity::v2),
               Steadiness(cortex, unseen, &Activity::v4));
  }
  for (int degrees = 0; degrees <= 360; degrees += 90) {
    fmt::print(R"(<text x="{}" y="240" text-anchor="middle">{}°</text>)", 30 + 2 * degrees,
               degrees);
  }
  fmt::print("</svg>\n");
}

}  // namespace
}  // namespace ventral

int main() { ventral::DrawFigure(); }
