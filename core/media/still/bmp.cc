// BMP has no library of its own, so FFmpeg reads it.

#include <cstring>

#include "core/media/image.h"
#include "core/media/still/formats.h"
#include "core/media/video/ffmpeg.h"

namespace ventral {

StoredStill DecodeBmp(std::string_view bytes, const SizeGate& gate) {
  ffmpeg::Silence();
  const ffmpeg::Owned<AVCodecContext> decoder(
      avcodec_alloc_context3(avcodec_find_decoder(AV_CODEC_ID_BMP)));
  const ffmpeg::Owned<AVPacket> packet(av_packet_alloc());
  const ffmpeg::Owned<AVFrame> frame(av_frame_alloc());
  if (!decoder || !packet || !frame ||
      av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) {
    throw std::bad_alloc();
  }
  std::memcpy(packet->data, bytes.data(), bytes.size());
  // Its own limit would not tell the size that it refused.
  decoder->get_buffer2 = [](AVCodecContext* codec, AVFrame* empty, int flags) {
    return int64_t{codec->width} * codec->height > kMaxPixels
               ? AVERROR(ENOMEM)
               : avcodec_default_get_buffer2(codec, empty, flags);
  };
  int status = avcodec_open2(decoder.get(), nullptr, nullptr);
  if (status >= 0) status = avcodec_send_packet(decoder.get(), packet.get());
  if (status >= 0) status = avcodec_receive_frame(decoder.get(), frame.get());
  if (decoder->width > 0) gate(decoder->width, decoder->height);
  if (status < 0) throw DamagedStill("BMP", ffmpeg::Describe(status));

  ffmpeg::Converter converter;
  return SplitAlpha(ffmpeg::Pixels(
      converter.Convert(*frame, {frame->width, frame->height}, AV_PIX_FMT_BGRA), CV_8UC4));
}

}  // namespace ventral
