#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <stop_token>
#include <string>

namespace ventral {

enum class CameraKind { kDevice, kRtsp, kHttp, kFile };

// A path under /dev or a number is a V4L2 device. Throws Error for an address of another scheme.
CameraKind KindOfCamera(const std::string& source);

// Whether it is an rtsps:// or https:// address.
bool UsesTls(const std::string& source);

// A certificate's SHA-256 fingerprint, in hex with or without colons, as "AB:CD:...". Throws Error
// if it is none, or if `source` has no certificate.
std::string ParseCameraPin(const std::string& source, const std::string& fingerprint);

struct CameraOptions {
  // The fingerprint of the one certificate to accept, whatever its name and dates. Without it, the
  // certificate must be for the address's host, and from an authority that the system trusts.
  std::optional<std::string> pin = std::nullopt;
  // Called within Next, for each frame that it passes over as damaged.
  std::function<void()> on_damaged_frame = nullptr;
};

struct CameraFrame {
  cv::Mat bgr;
  std::chrono::system_clock::time_point arrival;
};

// A source of frames that come at their own pace. Not thread-safe. No error quotes the source,
// which may hold a password.
class Camera {
 public:
  virtual ~Camera() = default;

  // Waits for the next frame, passing over those that are late or damaged. Throws Error when the
  // source fails, gives no good frame for a few seconds, or is stopped. A file starts over at its
  // end.
  virtual CameraFrame Next() = 0;
};

// `stop` ends any wait, here or in Next.
std::unique_ptr<Camera> OpenCamera(const std::string& source, const std::stop_token& stop,
                                   const CameraOptions& options = {});

}  // namespace ventral
