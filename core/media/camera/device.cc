#include "core/media/camera/device.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <linux/videodev2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

#include "core/base/at_exit.h"
#include "core/base/error.h"

namespace ventral::ffmpeg {
namespace {

// What cameras offer, by FFmpeg's names. Left to itself, it takes the first raw format that works.
constexpr auto kDeviceFormats =
    std::to_array<std::pair<uint32_t, const char*>>({{V4L2_PIX_FMT_MJPEG, "mjpeg"},
                                                     {V4L2_PIX_FMT_JPEG, "mjpeg"},
                                                     {V4L2_PIX_FMT_H264, "h264"},
                                                     {V4L2_PIX_FMT_YUYV, "yuyv422"},
                                                     {V4L2_PIX_FMT_UYVY, "uyvy422"},
                                                     {V4L2_PIX_FMT_YUV420, "yuv420p"},
                                                     {V4L2_PIX_FMT_NV12, "nv12"},
                                                     {V4L2_PIX_FMT_RGB24, "rgb24"},
                                                     {V4L2_PIX_FMT_BGR24, "bgr24"},
                                                     {V4L2_PIX_FMT_GREY, "gray"}});

// libavdevice brings in sound and display libraries, which only a local camera's user should load.
const AVInputFormat* DeviceDemuxer() {
  static const AVInputFormat* const format = [] {
    void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_NOW);
    if (library != nullptr) reinterpret_cast<void (*)()>(dlsym(library, "avdevice_register_all"))();
    return av_find_input_format("v4l2");
  }();
  if (format != nullptr) return format;
  throw Error(Error::Code::kFailedPrecondition, "a local camera needs FFmpeg's libavdevice");
}

// Null for any other format, and for a failure, which FFmpeg then meets too and reports.
const char* CurrentFormat(const std::string& path) {
  const int device = open(path.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (device < 0) return nullptr;
  const auto closing = AtExit([device] { close(device); });
  v4l2_format current{};
  current.type = V4L2_BUF_TYPE_VIDEO_CAPTURE;
  if (ioctl(device, VIDIOC_G_FMT, &current) < 0) return nullptr;
  for (const auto& [code, name] : kDeviceFormats) {
    if (code == current.fmt.pix.pixelformat) return name;
  }
  return nullptr;
}

}  // namespace

int OpenDevice(const std::string& path, Input& input) {
  return OpenInput(path, DeviceDemuxer(), {{"input_format", CurrentFormat(path)}}, {}, input,
                   AVFMT_FLAG_NONBLOCK);
}

}  // namespace ventral::ffmpeg
