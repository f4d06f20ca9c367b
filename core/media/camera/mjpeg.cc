#include "core/media/camera/mjpeg.h"

#include <algorithm>
#include <vector>

namespace ventral::ffmpeg {
namespace {

constexpr uint8_t kMarkerPrefix = 0xFF;
constexpr uint8_t kFirstSegment = 0xC0;
constexpr uint8_t kFirstRestart = 0xD0;
constexpr uint8_t kStartOfImage = 0xD8;
constexpr uint8_t kEndOfImage = 0xD9;
constexpr size_t kMostPictureBytes = 32 << 20;  // Several times an 8K frame.

bool HasLength(uint8_t marker) {
  return marker >= kFirstSegment && marker != kMarkerPrefix &&
         (marker < kFirstRestart || marker > kEndOfImage);
}

}  // namespace

int MjpegSplitter::Read(AVIOContext& stream, AVPacket& packet) {
  // Not avio_feof, which would wait for a stalled camera again.
  const auto ended = [&] { return stream.eof_reached != 0; };
  for (int last = 0; !begun_ && !ended();) {
    const int byte = avio_r8(&stream);
    begun_ = std::exchange(last, byte) == kMarkerPrefix && byte == kStartOfImage;
  }
  begun_ = false;

  std::vector<uint8_t> jpeg = {kMarkerPrefix, kStartOfImage};
  const auto take = [&] { return jpeg.emplace_back(avio_r8(&stream)); };
  for (uint8_t last = 0; !ended() && jpeg.size() < kMostPictureBytes;) {
    const uint8_t byte = take();
    if (std::exchange(last, byte) != kMarkerPrefix) continue;
    begun_ = byte == kStartOfImage;
    if (begun_ || byte == kEndOfImage) break;
    if (!HasLength(byte)) continue;
    // A segment can hold anything, such as a thumbnail with markers of its own.
    const int high = take();
    for (int left = high * 256 + take() - 2; left > 0 && !ended(); --left) take();
  }
  if (ended()) return stream.error < 0 ? stream.error : AVERROR_EOF;
  const int status = av_new_packet(&packet, static_cast<int>(jpeg.size()));
  if (status >= 0) std::ranges::copy(jpeg, packet.data);
  return status;
}

}  // namespace ventral::ffmpeg
