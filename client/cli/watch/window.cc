#include "client/cli/watch/window.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

// Last, for the plain words that they define as macros.
#include <X11/Xutil.h>
#include <cairo-xlib.h>

namespace ventral {
namespace {

constexpr double kMostOfScreen = 0.8;

cv::Size FitInto(cv::Size size, cv::Size2d room) {
  const double scale = std::min(room.width / size.width, room.height / size.height);
  return {std::max(1, cvRound(size.width * scale)), std::max(1, cvRound(size.height * scale))};
}

class XWindow final : public ventral::Window {
 public:
  XWindow(Display* display, const std::string& title)
      : display_(display),
        window_(XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0)),
        close_(XInternAtom(display, "WM_DELETE_WINDOW", False)) {
    XChangeProperty(display_, window_, XInternAtom(display, "_NET_WM_NAME", False),
                    XInternAtom(display, "UTF8_STRING", False), 8, PropModeReplace,
                    reinterpret_cast<const unsigned char*>(title.data()),
                    static_cast<int>(title.size()));
    XStoreName(display_, window_, "Ventral");
    XSetWMProtocols(display_, window_, &close_, 1);
    XSelectInput(display_, window_, ExposureMask | KeyPressMask | StructureNotifyMask);
  }

  ~XWindow() override { XCloseDisplay(display_); }

  void Show(const cv::Mat& bgr) override {
    if (picture_.empty()) {
      const Screen* screen = XDefaultScreenOfDisplay(display_);
      size_ = FitInto(bgr.size(), {std::min<double>(bgr.cols, kMostOfScreen * screen->width),
                                   kMostOfScreen * screen->height});
      XResizeWindow(display_, window_, size_.width, size_.height);
      XMapWindow(display_, window_);
    }
    cv::cvtColor(bgr, picture_, cv::COLOR_BGR2BGRA);
    Paint();
  }

  bool HandleEvents() override {
    bool open = true;
    while (XPending(display_) > 0) {
      XEvent event;
      XNextEvent(display_, &event);
      if (event.type == ConfigureNotify) size_ = {event.xconfigure.width, event.xconfigure.height};
      if (event.type == Expose && event.xexpose.count == 0) Paint();
      const KeySym key = event.type == KeyPress ? XLookupKeysym(&event.xkey, 0) : NoSymbol;
      const bool closed =
          event.type == ClientMessage && static_cast<Atom>(event.xclient.data.l[0]) == close_;
      if (closed || key == XK_q || key == XK_Escape) open = false;
    }
    return open;
  }

 private:
  void Paint() {
    cv::Mat whole(size_, CV_8UC4, cv::Scalar());
    const cv::Size fitted = FitInto(picture_.size(), size_);
    cv::resize(picture_, whole(cv::Rect(cv::Point(size_ - fitted) / 2, fitted)), fitted);
    cairo_surface_t* source = cairo_image_surface_create_for_data(
        whole.data, CAIRO_FORMAT_RGB24, whole.cols, whole.rows, static_cast<int>(whole.step));
    cairo_surface_t* target = cairo_xlib_surface_create(
        display_, window_, XDefaultVisual(display_, XDefaultScreen(display_)), whole.cols,
        whole.rows);
    cairo_t* cairo = cairo_create(target);
    cairo_set_source_surface(cairo, source, 0, 0);
    cairo_paint(cairo);
    cairo_destroy(cairo);
    cairo_surface_destroy(target);
    cairo_surface_destroy(source);
    XFlush(display_);
  }

  Display* display_;
  ::Window window_;
  Atom close_;
  cv::Size size_;
  cv::Mat picture_;
};

}  // namespace

std::unique_ptr<Window> Window::Open(const std::string& title) {
  Display* display = XOpenDisplay(nullptr);
  return display != nullptr ? std::make_unique<XWindow>(display, title) : nullptr;
}

}  // namespace ventral
