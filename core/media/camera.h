#pragma once

#include <chrono>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <stop_token>
#include <string>

namespace ventral {

enum class CameraKind { kDevice, kRtsp, kHttp, kFile };

// A path under /dev or a number is a V4L2 device. Throws Error for an address of another scheme.
CameraKind KindOfCamera(const std::string& source);

struct CameraFrame {
  cv::Mat bgr;
  std::chrono::system_clock::time_point arrival;
};

// A source of frames that come at their own pace. Not thread-safe. No error quotes the source,
// which may hold a password.
class Camera {
 public:
  virtual ~Camera() = default;

  // Waits for the next frame, passing over those that are late. Throws Error when the source
  // fails, is silent for a few seconds, or is stopped. A file starts over at its end.
  virtual CameraFrame Next() = 0;
};

// `stop` ends any wait, here or in Next.
std::unique_ptr<Camera> OpenCamera(const std::string& source, const std::stop_token& stop);

}  // namespace ventral
