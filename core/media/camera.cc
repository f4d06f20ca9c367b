#include "core/media/camera.h"

#include <cctype>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/base/sleep.h"
#include "core/media/camera/live_camera.h"
#include "core/media/video_reader.h"

namespace ventral {
namespace {

class FileCamera final : public Camera {
 public:
  FileCamera(std::string path, std::stop_token stop, std::function<void()> on_damaged_frame)
      : path_(std::move(path)),
        stop_(std::move(stop)),
        on_damaged_frame_(std::move(on_damaged_frame)) {}

  CameraFrame Next() override {
    const VideoFrame frame = Read();
    const Clock::time_point now = Clock::now();
    const auto since_first = std::chrono::duration_cast<Clock::duration>(Seconds(frame.seconds));
    // A file that is slow to decode plays slowly, and does not race to make up for it.
    if (frame.index == 0 || now - (start_ + since_first) > kMostLateness)
      start_ = now - since_first;
    if (frame.index == 0)
      start_ +=
          std::chrono::duration_cast<Clock::duration>(Seconds(1 / reader_->frames_per_second()));
    if (!SleepUnlessStopped(start_ + since_first - now, stop_)) {
      throw Error(Error::Code::kCancelled, "the camera was stopped");
    }
    return {frame.bgr, std::chrono::system_clock::now()};
  }

 private:
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  static constexpr std::chrono::milliseconds kMostLateness{200};

  VideoFrame Read() {
    try {
      std::optional<VideoFrame> frame = reader_ ? reader_->Next() : std::nullopt;
      return frame ? *frame : reader_.emplace(path_, on_damaged_frame_).Next().value();
    } catch (const Error& error) {
      // What was taken for a path may be an address without its scheme.
      const std::string cause = error.what();
      throw Error(error.code(), cause.starts_with(path_)
                                    ? "its file cannot be played" + cause.substr(path_.size())
                                    : cause);
    }
  }

  std::string path_;
  std::stop_token stop_;
  std::function<void()> on_damaged_frame_;
  std::optional<VideoReader> reader_;
  Clock::time_point start_;
};

bool IsNumber(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

CameraKind KindOfCamera(const std::string& source) {
  const size_t end = source.find("://");
  if (end == std::string::npos) {
    const bool under_dev = source.starts_with("/dev/") && !source.starts_with("/dev/shm/");
    return IsNumber(source) || under_dev ? CameraKind::kDevice : CameraKind::kFile;
  }
  const std::string scheme = source.substr(0, end);
  if (scheme == "rtsp" || scheme == "rtsps") return CameraKind::kRtsp;
  if (scheme == "http" || scheme == "https") return CameraKind::kHttp;
  throw Error(Error::Code::kInvalidArgument,
              "a camera's address must start with rtsp://, rtsps://, http:// or https://");
}

bool UsesTls(const std::string& source) {
  return source.starts_with("rtsps://") || source.starts_with("https://");
}

std::string ParseCameraPin(const std::string& source, const std::string& fingerprint) {
  constexpr size_t kDigits = 64;
  if (!UsesTls(source)) {
    throw Error(Error::Code::kInvalidArgument,
                "only a camera with an rtsps:// or https:// address has a certificate to pin");
  }
  std::string digits = fingerprint;
  std::erase(digits, ':');
  if (digits.size() != kDigits ||
      digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    throw Error(Error::Code::kInvalidArgument,
                "a camera's pin must be its certificate's SHA-256 fingerprint: 64 hex digits");
  }
  std::string pin;
  for (size_t i = 0; i < kDigits; ++i) {
    if (i > 0 && i % 2 == 0) pin += ':';
    pin += static_cast<char>(std::toupper(digits[i]));
  }
  return pin;
}

std::unique_ptr<Camera> OpenCamera(const std::string& source, const std::stop_token& stop,
                                   const CameraOptions& options) {
  CameraOptions parsed = options;
  if (options.pin) parsed.pin = ParseCameraPin(source, *options.pin);
  const CameraKind kind = KindOfCamera(source);
  if (kind == CameraKind::kFile)
    return std::make_unique<FileCamera>(source, stop, options.on_damaged_frame);
  return OpenLiveCamera(kind, IsNumber(source) ? "/dev/video" + source : source, stop, parsed);
}

}  // namespace ventral
