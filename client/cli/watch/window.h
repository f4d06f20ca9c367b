#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

namespace ventral {

// A picture on an X11 or XWayland desktop, scaled to fit. OpenCV's own windows would load Qt into
// every command. Not thread-safe.
class Window {
 public:
  // Null where there is no display. The window appears with its first picture.
  static std::unique_ptr<Window> Open(const std::string& title);
  virtual ~Window() = default;

  virtual void Show(const cv::Mat& bgr) = 0;

  // Never waits. False once the user has closed the window, or pressed Q or Escape.
  virtual bool HandleEvents() = 0;
};

}  // namespace ventral
