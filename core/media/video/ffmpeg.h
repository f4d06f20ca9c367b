#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

extern "C" {
#include <libavcodec/avcodec.h>
#include <libswscale/swscale.h>
}

// Ownership, errors and pixel conversion for FFmpeg. Private to this folder.
namespace ventral::ffmpeg {

struct Free {
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};

template <typename T>
using Owned = std::unique_ptr<T, Free>;

// FFmpeg's own log lines bypass ours and can hold a camera's password.
void Silence();

std::string Describe(int status);

// Keeps FFmpeg from taking what precedes a colon in the path for a protocol.
std::string FileUrl(const std::filesystem::path& path);

Owned<AVFrame> NewFrame(cv::Size size, AVPixelFormat format);

// A view of the first plane of `frame`, valid as long as the frame is.
cv::Mat Pixels(const AVFrame& frame, int type);

// Converts frames to another size and pixel format, honoring their color matrix and range.
class Converter {
 public:
  // The result is valid until the next call.
  AVFrame& Convert(const AVFrame& frame, cv::Size size, AVPixelFormat format);

 private:
  Owned<SwsContext> scaler_;
  Owned<AVFrame> result_;
};

}  // namespace ventral::ffmpeg
