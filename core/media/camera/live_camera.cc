#include "core/media/camera/live_camera.h"

#include <algorithm>
#include <new>
#include <optional>
#include <thread>
#include <utility>

extern "C" {
#include <libavutil/opt.h>
}

#include "core/base/error.h"
#include "core/media/camera/clock.h"
#include "core/media/camera/device.h"
#include "core/media/camera/mjpeg.h"
#include "core/media/camera/tunnel.h"
#include "core/media/video/video_decoder.h"

namespace ventral {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kOpenLimit(6);  // Several round trips, and a camera that wakes up.
constexpr std::chrono::seconds kSilenceLimit(3);      // Without a packet, or without a good frame.
constexpr std::chrono::seconds kFirstFrameLimit(15);  // A stream starts at its next key frame.
constexpr std::chrono::milliseconds kDevicePoll(2);
constexpr int kRtspsPort = 322;
constexpr int kHttpsPort = 443;

double InSeconds(Clock::duration duration) {
  return std::chrono::duration<double>(duration).count();
}

// What FFmpeg's HTTP client knows of the response, by the name of its option.
std::string ResponseField(AVIOContext& stream, const char* name) {
  uint8_t* value = nullptr;
  av_opt_get(&stream, name, AV_OPT_SEARCH_CHILDREN, &value);
  const std::unique_ptr<uint8_t, decltype(&av_free)> owned(value, av_free);
  return value != nullptr ? reinterpret_cast<const char*>(value) : "";
}

[[noreturn]] void RefuseAddress() {
  throw Error(Error::Code::kUnavailable,
              "the camera's address is malformed, or redirects to or from TLS; give the final one");
}

class LiveCamera final : public Camera {
 public:
  LiveCamera(CameraKind kind, const std::string& source, std::stop_token stop,
             const CameraOptions& options)
      : url_(source), stop_(std::move(stop)) {
    if (!packet_) throw std::bad_alloc();
    if (UsesTls(source)) DivertThroughTunnel(kind, options.pin);
    if (kind == CameraKind::kDevice) Check(ffmpeg::OpenDevice(url_, input_), "cannot be opened");
    if (kind == CameraKind::kRtsp) OpenRtsp();
    if (kind == CameraKind::kHttp) OpenMjpeg();
    decoder_.emplace(*input_, "", [this, report = options.on_damaged_frame] {
      damaged_ = true;
      if (report) report();
    });
  }

  CameraFrame Next() override {
    const Clock::time_point limit =
        Clock::now() + (std::exchange(started_, true) ? kSilenceLimit : kFirstFrameLimit);
    damaged_ = false;
    bool late = false;
    while (Clock::now() < limit) {
      if (!decoder_->Receive()) {
        ReadPacket();
      } else if (late = IsLate(); !late) {
        return {decoder_->Bgr(), arrival_};
      }
    }
    if (damaged_) throw Error(Error::Code::kUnavailable, "the camera's frames are damaged");
    throw Error(Error::Code::kUnavailable, late ? "the camera's frames come too late"
                                                : "the camera sends no frame that can be decoded");
  }

 private:
  // Makes `url_` the same address without TLS, at the tunnel.
  void DivertThroughTunnel(CameraKind kind, const std::optional<std::string>& pin) {
    std::string host(url_.size(), '\0');
    int port = -1;
    av_url_split(nullptr, 0, nullptr, 0, host.data(), static_cast<int>(host.size()), &port, nullptr,
                 0, url_.c_str());
    host.resize(host.find('\0'));
    if (host.empty()) RefuseAddress();  // OpenSSL would check no name.
    if (port < 0) port = kind == CameraKind::kRtsp ? kRtspsPort : kHttpsPort;
    tunnel_.emplace(host, port, pin);

    const size_t scheme_end = url_.find("://");
    const size_t end = std::min(url_.find_first_of("/?#", scheme_end + 3), url_.size());
    const size_t start = url_.find_last_of("/@", end - 1) + 1;
    host_header_ = "Host: " + url_.substr(start, end - start) + "\r\n";
    url_.replace(start, end - start, tunnel_->address());
    url_.erase(scheme_end - 1, 1);
  }

  // Each kind is held to its own format and protocols, so that a camera cannot redirect to a file,
  // or to TLS that goes unchecked.
  void OpenRtsp() {
    CheckOpened(ffmpeg::OpenInput(url_, av_find_input_format("rtsp"),
                                  {{"protocol_whitelist", tunnel_ ? "tcp" : "tcp,rtp,udp"},
                                   {"rtsp_transport", tunnel_ ? "tcp" : nullptr},
                                   {"rtsp_flags", "prefer_tcp"},
                                   {"allowed_media_types", "video"}},
                                  Interrupt(), input_));
  }

  // FFmpeg takes no password along on a redirect to another host.
  void OpenMjpeg() {
    CheckOpened(ffmpeg::OpenInput(url_, av_find_input_format("mjpeg"),
                                  {{"protocol_whitelist", "http,tcp"},
                                   {"headers", tunnel_ ? host_header_.c_str() : nullptr},
                                   {"seekable", "0"},  // Some refuse a request for a range.
                                   {"http_proxy", ""}},
                                  Interrupt(), input_));
    const std::string location = ResponseField(*input_->pb, "location");
    if (tunnel_ && location.find(tunnel_->address()) == std::string::npos) RefuseAddress();
    const std::string type = ResponseField(*input_->pb, "mime_type");
    if (type.starts_with("text/html") ||
        (type.starts_with("image/") && avio_size(input_->pb) > 0)) {
      throw Error(Error::Code::kUnavailable,
                  "the camera's address gives a page or a single picture, not an MJPEG stream");
    }
    mjpeg_.emplace();
  }

  AVIOInterruptCB Interrupt() {
    return {[](void* opaque) {
              auto& self = *static_cast<LiveCamera*>(opaque);
              self.NoticeRtspRedirect();
              return static_cast<int>(self.GivesUp());
            },
            this};
  }

  // FFmpeg would take the password out of the tunnel. Only the input's new address gives that away.
  void NoticeRtspRedirect() {
    if (tunnel_ && input_ && input_->url != nullptr && url_ != input_->url) redirected_ = true;
  }

  [[nodiscard]] bool GivesUp() const {
    return redirected_ || stop_.stop_requested() || Clock::now() > deadline_;
  }

  void Check(int status, const std::string& failure) const {
    if (status >= 0) return;
    if (tunnel_) tunnel_->ThrowIfFailed();
    throw Error(Error::Code::kUnavailable,
                GivesUp() ? "the camera does not answer"
                          : "the camera " + failure + ": " + ffmpeg::Describe(status));
  }

  void CheckOpened(int status) const {
    // A protocol that is not on the list gives EINVAL.
    if (redirected_ || status == AVERROR(EINVAL)) RefuseAddress();
    Check(status, "cannot be opened");
  }

  void ReadPacket() {
    const Clock::time_point start = Clock::now();
    deadline_ = start + kSilenceLimit;
    const auto read = [&] {
      return mjpeg_ ? mjpeg_->Read(*input_->pb, *packet_)
                    : av_read_frame(input_.get(), packet_.get());
    };
    int status = 0;
    while ((status = read()) == AVERROR(EAGAIN) && !GivesUp()) {
      std::this_thread::sleep_for(kDevicePoll);
    }
    Check(GivesUp() ? AVERROR_EXIT : status, "stopped");
    waited_ += Clock::now() - start;
    arrival_ = std::chrono::system_clock::now();
    decoder_->Send(packet_.get());
    av_packet_unref(packet_.get());
  }

  bool IsLate() {
    const std::optional<double> taken = decoder_->Time();
    return taken && clock_.IsLate(*taken, InSeconds(Clock::now().time_since_epoch()),
                                  InSeconds(std::exchange(waited_, {})));
  }

  std::string url_;
  std::string host_header_;  // The camera's, in place of the tunnel's.
  std::stop_token stop_;
  Clock::time_point deadline_ = Clock::now() + kOpenLimit;
  bool redirected_ = false;
  std::optional<CameraTunnel> tunnel_;
  ffmpeg::Input input_;                         // After all that its interrupt callback reads.
  std::optional<ffmpeg::MjpegSplitter> mjpeg_;  // Its packets have no time, and are never late.
  std::optional<ffmpeg::VideoDecoder> decoder_;
  ffmpeg::Owned<AVPacket> packet_{av_packet_alloc()};
  std::chrono::system_clock::time_point arrival_;
  bool started_ = false;
  bool damaged_ = false;  // A frame was, in this call of Next.
  CameraClock clock_;
  Clock::duration waited_{};  // For packets, since the last frame.
};

}  // namespace

std::unique_ptr<Camera> OpenLiveCamera(CameraKind kind, const std::string& source,
                                       const std::stop_token& stop, const CameraOptions& options) {
  return std::make_unique<LiveCamera>(kind, source, stop, options);
}

}  // namespace ventral
