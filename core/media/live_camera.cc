#include "core/media/live_camera.h"

#include <dlfcn.h>

#include <algorithm>
#include <limits>
#include <new>
#include <optional>
#include <thread>
#include <utility>

#include "core/error.h"
#include "core/media/video_decoder.h"

namespace ventral {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kOpenLimit(6);  // Several round trips, and a camera that wakes up.
constexpr std::chrono::seconds kSilenceLimit(3);      // Without a packet, or with only late frames.
constexpr std::chrono::seconds kFirstFrameLimit(15);  // A stream starts at its next key frame.
constexpr std::chrono::milliseconds kDevicePoll(2);
constexpr double kMostLagSeconds = 0.5;  // Behind the camera's own clock; such a frame is late.
constexpr double kMostDrift = 0.002;     // Of that clock against ours.

// libavdevice brings in sound and display libraries, which only a local camera's user should load.
const AVInputFormat* DeviceFormat() {
  static const AVInputFormat* const format = [] {
    void* library = dlopen("libavdevice.so." AV_STRINGIFY(LIBAVFORMAT_VERSION_MAJOR), RTLD_NOW);
    if (library != nullptr) reinterpret_cast<void (*)()>(dlsym(library, "avdevice_register_all"))();
    return av_find_input_format("v4l2");
  }();
  if (format != nullptr) return format;
  throw Error(Error::Code::kFailedPrecondition, "a local camera needs FFmpeg's libavdevice");
}

class LiveCamera final : public Camera {
 public:
  LiveCamera(CameraKind kind, const std::string& source, std::stop_token stop)
      : has_clock_(kind != CameraKind::kHttp), stop_(std::move(stop)) {
    if (!packet_) throw std::bad_alloc();
    Check(Open(kind, source), "cannot be opened");
    decoder_.emplace(*input_, "");
  }

  CameraFrame Next() override {
    const Clock::time_point limit =
        Clock::now() + (std::exchange(started_, true) ? kSilenceLimit : kFirstFrameLimit);
    while (Clock::now() < limit) {
      if (!decoder_->Receive()) {
        ReadPacket();
      } else if (!IsLate()) {
        return {decoder_->Bgr(), arrival_};
      }
    }
    throw Error(Error::Code::kUnavailable, "the camera's frames are damaged, or come too late");
  }

 private:
  // Each kind is held to its own format and protocols, so that a camera cannot redirect to a file.
  int Open(CameraKind kind, const std::string& source) {
    const AVIOInterruptCB interrupt{
        [](void* self) { return static_cast<int>(static_cast<LiveCamera*>(self)->GivesUp()); },
        this};
    if (kind == CameraKind::kDevice) {
      // A device's wait cannot be interrupted, so it is polled.
      return ffmpeg::OpenInput(source, DeviceFormat(), {}, interrupt, input_, AVFMT_FLAG_NONBLOCK);
    }
    if (kind == CameraKind::kRtsp) {
      return ffmpeg::OpenInput(source, av_find_input_format("rtsp"),
                               {{"protocol_whitelist", "tcp,tls,rtp,udp"},
                                {"rtsp_flags", "prefer_tcp"},
                                {"allowed_media_types", "video"}},
                               interrupt, input_);
    }
    return ffmpeg::OpenInput(source, av_find_input_format("mpjpeg"),
                             {{"protocol_whitelist", "http,https,tcp,tls"}, {"http_proxy", ""}},
                             interrupt, input_);
  }

  [[nodiscard]] bool GivesUp() const { return stop_.stop_requested() || Clock::now() > deadline_; }

  void Check(int status, const std::string& failure) const {
    if (status >= 0) return;
    throw Error(Error::Code::kUnavailable,
                GivesUp() ? "the camera does not answer"
                          : "the camera " + failure + ": " + ffmpeg::Describe(status));
  }

  void ReadPacket() {
    deadline_ = Clock::now() + kSilenceLimit;
    int status = 0;
    while ((status = av_read_frame(input_.get(), packet_.get())) == AVERROR(EAGAIN) && !GivesUp()) {
      std::this_thread::sleep_for(kDevicePoll);
    }
    Check(GivesUp() ? AVERROR_EXIT : status, "stopped");
    arrival_ = std::chrono::system_clock::now();
    decoder_->Send(packet_.get());
    av_packet_unref(packet_.get());
  }

  // Frames that piled up on the way, during a hang or behind a slow decoder, are not the present.
  bool IsLate() {
    const std::optional<double> taken = decoder_->Time();
    if (!has_clock_ || !taken) return false;
    const double now = std::chrono::duration<double>(Clock::now().time_since_epoch()).count();
    const double delay = now * (1 - kMostDrift) - *taken;
    least_delay_ = std::min(least_delay_, delay);
    return delay - least_delay_ > kMostLagSeconds;
  }

  bool has_clock_;
  std::stop_token stop_;
  Clock::time_point deadline_ = Clock::now() + kOpenLimit;
  ffmpeg::Input input_;
  std::optional<ffmpeg::VideoDecoder> decoder_;
  ffmpeg::Owned<AVPacket> packet_{av_packet_alloc()};
  std::chrono::system_clock::time_point arrival_;
  bool started_ = false;
  double least_delay_ = std::numeric_limits<double>::infinity();
};

}  // namespace

std::unique_ptr<Camera> OpenLiveCamera(CameraKind kind, const std::string& source,
                                       const std::stop_token& stop) {
  return std::make_unique<LiveCamera>(kind, source, stop);
}

}  // namespace ventral
