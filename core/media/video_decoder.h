#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>

extern "C" {
#include <libavformat/avformat.h>
}

#include "core/media/ffmpeg.h"

// What reading a file and reading a camera share. Private to this folder.
namespace ventral::ffmpeg {

struct CloseInput {
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
};
using Input = std::unique_ptr<AVFormatContext, CloseInput>;

using InputOptions = std::initializer_list<std::pair<const char*, const char*>>;

// Returns FFmpeg's status. `format` may be null, to tell it by the content.
int OpenInput(const std::string& url, const AVInputFormat* format, InputOptions options,
              AVIOInterruptCB interrupt, Input& input, int flags = 0);

// Turns the packets of an input's video track into upright frames.
class VideoDecoder {
 public:
  // Throws Error, whose message starts with `subject`, if there is no track that can be decoded.
  VideoDecoder(AVFormatContext& input, const std::string& subject);

  [[nodiscard]] AVStream& stream() const { return *stream_; }

  // False for a packet that is damaged or of another track. Null ends the input.
  bool Send(const AVPacket* packet);

  // Moves to the next frame. False if that needs another packet.
  bool Receive();

  // In seconds on the track's clock, if it has one.
  [[nodiscard]] std::optional<double> Time() const;

  // Upright, with square pixels.
  cv::Mat Bgr();

 private:
  AVFormatContext* input_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> decoder_;
  Owned<AVFrame> frame_{av_frame_alloc()};
  Converter converter_;
};

}  // namespace ventral::ffmpeg
