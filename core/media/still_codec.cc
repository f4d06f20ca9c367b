#include "core/media/still_codec.h"

#include <cstring>
#include <new>
#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "core/error.h"
#include "core/media/ffmpeg.h"

namespace ventral {
namespace {

AVCodecID CodecOf(StillFormat format) {
  switch (format) {
    case StillFormat::kWebp:
      return AV_CODEC_ID_WEBP;
    case StillFormat::kBmp:
      return AV_CODEC_ID_BMP;
    case StillFormat::kTiff:
      return AV_CODEC_ID_TIFF;
    default:
      return AV_CODEC_ID_PNG;
  }
}

Image ImageFromFrame(const AVFrame& frame) {
  const uint64_t flags = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format))->flags;
  Image image{.bgr = {}, .alpha = {}, .full_size = {frame.width, frame.height}};
  ffmpeg::Converter converter;
  if ((flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL)) == 0) {
    image.bgr = ffmpeg::Pixels(converter.Convert(frame, image.full_size, AV_PIX_FMT_BGR24), CV_8UC3)
                    .clone();
    return image;
  }
  const cv::Mat bgra =
      ffmpeg::Pixels(converter.Convert(frame, image.full_size, AV_PIX_FMT_BGRA), CV_8UC4);
  cv::cvtColor(bgra, image.bgr, cv::COLOR_BGRA2BGR);
  cv::extractChannel(bgra, image.alpha, 3);
  if (cv::countNonZero(image.alpha < 255) == 0) image.alpha.release();
  return image;
}

}  // namespace

Image DecodeWithFfmpeg(const StillKind& kind, std::string_view bytes) {
  ffmpeg::Silence();
  const ffmpeg::Owned<AVCodecContext> decoder(
      avcodec_alloc_context3(avcodec_find_decoder(CodecOf(kind.format))));
  const ffmpeg::Owned<AVPacket> packet(av_packet_alloc());
  const ffmpeg::Owned<AVFrame> frame(av_frame_alloc());
  if (!decoder || !packet || !frame ||
      av_new_packet(packet.get(), static_cast<int>(bytes.size())) < 0) {
    throw std::bad_alloc();
  }
  std::memcpy(packet->data, bytes.data(), bytes.size());
  decoder->max_pixels = 2 * kMaxPixels;  // It counts padding; the header was checked exactly.
  // Strictness keeps half a picture from passing, but would refuse a TIFF for any unknown tag.
  if (kind.format != StillFormat::kTiff) decoder->err_recognition = AV_EF_EXPLODE;

  if (avcodec_open2(decoder.get(), nullptr, nullptr) < 0 ||
      avcodec_send_packet(decoder.get(), packet.get()) < 0 ||
      avcodec_receive_frame(decoder.get(), frame.get()) < 0) {
    throw Error(Error::Code::kInvalidArgument,
                "the " + std::string(kind.name) + " is cut off, damaged or of a rare variant");
  }
  return ImageFromFrame(*frame);
}

std::string EncodePng(const cv::Mat& pixels) {
  if (pixels.empty() || pixels.depth() != CV_8U || pixels.channels() == 2 ||
      pixels.channels() > 4) {
    throw Error(Error::Code::kInvalidArgument, "a PNG takes 8-bit gray, BGR or BGRA");
  }
  ffmpeg::Silence();
  const ffmpeg::Owned<AVCodecContext> encoder(
      avcodec_alloc_context3(avcodec_find_encoder(AV_CODEC_ID_PNG)));
  const ffmpeg::Owned<AVPacket> packet(av_packet_alloc());
  if (!encoder || !packet) throw std::bad_alloc();
  const bool gray = pixels.channels() == 1;
  const bool alpha = pixels.channels() == 4;
  encoder->pix_fmt = gray ? AV_PIX_FMT_GRAY8 : alpha ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24;
  encoder->width = pixels.cols;
  encoder->height = pixels.rows;
  encoder->time_base = {1, 1};

  const ffmpeg::Owned<AVFrame> frame = ffmpeg::NewFrame(pixels.size(), encoder->pix_fmt);
  cv::Mat target = ffmpeg::Pixels(*frame, pixels.type());
  if (gray) {
    pixels.copyTo(target);
  } else {
    cv::cvtColor(pixels, target, alpha ? cv::COLOR_BGRA2RGBA : cv::COLOR_BGR2RGB);
  }
  int status = avcodec_open2(encoder.get(), nullptr, nullptr);
  if (status >= 0) status = avcodec_send_frame(encoder.get(), frame.get());
  if (status >= 0) status = avcodec_receive_packet(encoder.get(), packet.get());
  if (status < 0) {
    throw Error(Error::Code::kInternal, "cannot encode a PNG: " + ffmpeg::Describe(status));
  }
  return {reinterpret_cast<const char*>(packet->data), static_cast<size_t>(packet->size)};
}

}  // namespace ventral
