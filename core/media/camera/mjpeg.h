#pragma once

#include "core/media/video/video_decoder.h"

namespace ventral::ffmpeg {

// Cuts the JPEGs out of a stream by their own markers, whatever lies between them. FFmpeg's
// multipart demuxer refuses many cameras' headers, and its raw one holds each picture back until
// the next begins. Private to this folder.
class MjpegSplitter {
 public:
  // Like av_read_frame. A picture that breaks off is given as far as it came.
  int Read(AVIOContext& stream, AVPacket& packet);

 private:
  bool begun_ = false;  // The next picture's start marker has been read.
};

}  // namespace ventral::ffmpeg
