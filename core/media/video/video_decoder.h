#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

extern "C" {
#include <libavformat/avformat.h>
}

#include "core/media/video/ffmpeg.h"

// What reading a file and reading a camera share. Private to this folder.
namespace ventral::ffmpeg {

struct CloseInput {
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
};
using Input = std::unique_ptr<AVFormatContext, CloseInput>;

// An option whose value is null is left out.
using InputOptions = std::initializer_list<std::pair<const char*, const char*>>;

// Returns FFmpeg's status. `format` may be null, to tell it by the content. `interrupt` can
// already read `input`.
int OpenInput(const std::string& url, const AVInputFormat* format, InputOptions options,
              AVIOInterruptCB interrupt, Input& input, int flags = 0);

// Turns the packets of an input's video track into upright frames. It passes over a frame that
// the decoder refuses or marks as damaged, and over those up to the next whole key frame, which
// inherit the damage unmarked.
class VideoDecoder {
 public:
  // Throws Error, whose message starts with `subject`, if there is no track that can be decoded.
  VideoDecoder(AVFormatContext& input, const std::string& subject,
               std::function<void()> on_damaged_frame);

  [[nodiscard]] AVStream& stream() const { return *stream_; }

  // False for a packet that is damaged or of another track. Null ends the input.
  bool Send(const AVPacket* packet);

  // Moves to the next whole frame. False if that needs another packet.
  bool Receive();

  // In seconds on the track's clock, if it has one.
  [[nodiscard]] std::optional<double> Time() const;

  // In sRGB, upright, with square pixels.
  cv::Mat Bgr();

 private:
  bool IsWhole();
  void CountDamage() const;

  AVFormatContext* input_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> decoder_;
  Owned<AVFrame> frame_{av_frame_alloc()};
  Converter converter_;
  std::function<void()> on_damaged_frame_;
  bool started_ = false;
  bool damaged_ = false;                // Until the next whole key frame.
  std::optional<int64_t> refused_pts_;  // Frames from before it may still be in the decoder.
};

}  // namespace ventral::ffmpeg
