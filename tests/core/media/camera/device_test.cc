#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdarg>

#include "core/media/camera.h"
#include "tests/core/media/fixtures.h"

namespace ventral {
namespace {

// A webcam's driver, in place of the kernel's, which a test cannot load. All of its buffers are one
// file in memory. As webcams do, it offers YUYV and MJPEG.
class FakeWebcam {
 public:
  static inline FakeWebcam* plugged_in = nullptr;

  FakeWebcam(uint32_t format, const std::string& frame) : format_(format), bytes_(frame.size()) {
    EXPECT_EQ(write(file_, frame.data(), frame.size()), std::ssize(frame));
    plugged_in = this;
  }
  ~FakeWebcam() {
    plugged_in = nullptr;
    close(file_);
  }

  [[nodiscard]] std::string path() const { return "/dev/fd/" + std::to_string(file_); }
  [[nodiscard]] uint32_t format() const { return format_; }

  void Answer(uint32_t request, void* argument) {
    if (request == VIDIOC_QUERYCAP) {
      static_cast<v4l2_capability*>(argument)->capabilities =
          V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_STREAMING;
    } else if (request == VIDIOC_G_FMT || request == VIDIOC_S_FMT) {
      v4l2_pix_format& picture = static_cast<v4l2_format*>(argument)->fmt.pix;
      if (request == VIDIOC_S_FMT) {
        format_ =
            picture.pixelformat == V4L2_PIX_FMT_MJPEG ? V4L2_PIX_FMT_MJPEG : V4L2_PIX_FMT_YUYV;
      }
      picture.pixelformat = format_;
      picture.width = Quadrants().cols;
      picture.height = Quadrants().rows;
    } else if (request == VIDIOC_QUERYBUF || request == VIDIOC_DQBUF) {
      auto& buffer = *static_cast<v4l2_buffer*>(argument);
      buffer.length = buffer.bytesused = bytes_;
    }
  }

 private:
  int file_ = memfd_create("webcam", MFD_CLOEXEC);
  uint32_t format_;
  size_t bytes_;
};

using CameraDeviceTest = MediaTest;

TEST_F(CameraDeviceTest, AWebcamStaysInTheFormatThatItIsSetTo) {
  for (const auto& [format, frame] :
       {std::pair(V4L2_PIX_FMT_MJPEG, EncodeJpeg(Quadrants())),
        std::pair(V4L2_PIX_FMT_YUYV, Read(Ffmpeg("-i source.png -pix_fmt yuyv422", "a.yuv")))}) {
    const FakeWebcam webcam(format, frame);
    EXPECT_TRUE(LooksLike(OpenCamera(webcam.path(), {})->Next().bgr, Quadrants()));
    EXPECT_EQ(webcam.format(), format);
  }
}

}  // namespace
}  // namespace ventral

// Takes the place of the C library's, for FFmpeg too.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" int ioctl(int file, unsigned long request, ...) noexcept {
  va_list rest;
  va_start(rest, request);
  void* argument = va_arg(rest, void*);
  va_end(rest);
  if (ventral::FakeWebcam::plugged_in == nullptr || _IOC_TYPE(request) != 'V') {
    return static_cast<int>(syscall(SYS_ioctl, file, request, argument));
  }
  ventral::FakeWebcam::plugged_in->Answer(request, argument);
  return 0;
}
