#pragma once

#include <algorithm>
#include <limits>

namespace ventral {

// Tells by a camera's own clock which frames piled up on the way, during a hang or behind a slow
// decoder, and so are not the present. Private to this folder.
//
// A frame is late if its delay is well above the usual one. A slow clock adds delay too, but little
// by little, and while the reader waits with nothing piled up. So waiting raises the usual delay.
class CameraClock {
 public:
  // In seconds: `taken` by the camera's clock, `now` by ours, and how long the reader has `waited`
  // for the camera since the frame before.
  bool IsLate(double taken, double now, double waited) {
    const double delay = now * (1 - kMostDrift) - taken;
    catching_up_ = catching_up_ || delay - last_delay_ > kMostLagSeconds;
    last_delay_ = delay;
    if (!catching_up_) usual_delay_ += kMostSlowness * waited;
    usual_delay_ = std::min(usual_delay_, delay);
    const bool late = delay - usual_delay_ > kMostLagSeconds;
    catching_up_ = catching_up_ && late;
    return late;
  }

 private:
  static constexpr double kMostLagSeconds = 0.5;
  static constexpr double kMostDrift = 0.002;  // Of a good clock, even if the reader never waits.
  // Covers a camera that stamps 30 frames a second and, in dim light, takes 15.
  static constexpr double kMostSlowness = 2.0 / 3;

  double usual_delay_ = std::numeric_limits<double>::infinity();
  double last_delay_ = std::numeric_limits<double>::infinity();
  bool catching_up_ = false;  // After a hang, whose backlog may trickle in.
};

}  // namespace ventral
