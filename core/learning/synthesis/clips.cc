#include "core/learning/synthesis/clips.h"

#include "core/learning/parallel.h"
#include "core/learning/synthesis/scene.h"
#include "core/learning/synthesis/synthetic_object.h"

namespace ventral {
namespace {

// The most that changes from one frame to the next.
constexpr float kTurnDegrees = 5;
constexpr float kTiltDegrees = 4;
constexpr float kDriftPixels = 1.5F;
constexpr float kZoom = 0.04F;
constexpr float kFlicker = 0.4F;  // Of the usual change of light.

Clip FilmClip(const TrainingSet& training_set, int number, Random& random) {
  const SyntheticObject thing(training_set, number, random);
  const cv::Mat backdrop = PickBackdrop(training_set, {kClipPixels, kClipPixels}, random);
  float turn = random.Between(0, 360);
  const float size = random.Ratio(56, 140);
  const float tilt = random.Normal(25);
  const cv::Point2f start{kClipPixels / 2.0F + random.Within(size / 4),
                          kClipPixels / 2.0F + random.Within(size / 4)};
  Pose pose = Pose::Similar(size, tilt, start);
  const float turn_step = random.Within(kTurnDegrees);
  const float zoom = 1 + random.Within(kZoom);
  const Pose step = Pose::Similar(zoom, random.Within(kTiltDegrees));
  const cv::Point2f drift{random.Within(kDriftPixels), random.Within(kDriftPixels)};
  Clip clip;
  for (int frame = 0; frame < kClipFrames; ++frame) {
    cv::Mat scene = backdrop.clone();
    Paste(Sprite(thing.View(turn)), pose, scene);
    Relight(scene, kFlicker, random);
    clip.push_back(scene);
    turn += turn_step;
    pose = {pose.linear * step.linear, pose.offset + drift};
  }
  return clip;
}

}  // namespace

std::vector<Clip> FilmClips(const TrainingSet& training_set, int count, uint64_t seed,
                            const Progress& progress) {
  std::vector<Clip> clips(count);
  ForEachSeeded(count, seed, "clips", progress,
                [&](int i, Random& random) { clips[i] = FilmClip(training_set, i, random); });
  return clips;
}

}  // namespace ventral
