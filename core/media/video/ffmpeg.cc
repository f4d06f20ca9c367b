#include "core/media/video/ffmpeg.h"

#include <array>
#include <mutex>
#include <new>

extern "C" {
#include <libavutil/pixdesc.h>
}

#include "core/base/error.h"

namespace ventral::ffmpeg {
namespace {

// The JPEG formats differ from the others only in their range, which is set separately. swscale
// renames them itself, and would then never find its cached context again.
AVPixelFormat WithoutRange(AVPixelFormat format) {
  switch (format) {
    case AV_PIX_FMT_YUVJ420P:
      return AV_PIX_FMT_YUV420P;
    case AV_PIX_FMT_YUVJ422P:
      return AV_PIX_FMT_YUV422P;
    case AV_PIX_FMT_YUVJ444P:
      return AV_PIX_FMT_YUV444P;
    default:
      return format;
  }
}

}  // namespace

void Silence() {
  static std::once_flag once;
  std::call_once(once, av_log_set_level, AV_LOG_QUIET);
}

std::string Describe(int status) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(status, text.data(), text.size());
  return text.data();
}

std::string FileUrl(const std::filesystem::path& path) { return "file:" + path.string(); }

Owned<AVFrame> NewFrame(cv::Size size, AVPixelFormat format) {
  Owned<AVFrame> frame(av_frame_alloc());
  if (!frame) throw std::bad_alloc();
  frame->width = size.width;
  frame->height = size.height;
  frame->format = format;
  if (av_frame_get_buffer(frame.get(), 0) < 0) throw std::bad_alloc();
  return frame;
}

cv::Mat Pixels(const AVFrame& frame, int type) {
  return {frame.height, frame.width, type, frame.data[0], static_cast<size_t>(frame.linesize[0])};
}

AVFrame& Converter::Convert(const AVFrame& frame, cv::Size size, AVPixelFormat format) {
  const AVPixelFormat source = WithoutRange(static_cast<AVPixelFormat>(frame.format));
  scaler_.reset(sws_getCachedContext(scaler_.release(), frame.width, frame.height, source,
                                     size.width, size.height, format, SWS_AREA, nullptr, nullptr,
                                     nullptr));
  if (!scaler_) {
    throw Error(Error::Code::kInvalidArgument, std::string("the pixel format ") +
                                                   av_get_pix_fmt_name(source) +
                                                   " cannot be converted at this size");
  }
  constexpr int kUnity = 1 << 16;  // Contrast and saturation are in 16.16 fixed point.
  const bool gray = av_pix_fmt_desc_get(source)->nb_components <= 2;
  const bool full_range = frame.color_range == AVCOL_RANGE_JPEG || source != frame.format || gray;
  const int* matrix = sws_getCoefficients(frame.colorspace);
  sws_setColorspaceDetails(scaler_.get(), matrix, full_range ? 1 : 0, matrix, 0, 0, kUnity, kUnity);

  // swscale writes past the end of a row, so the target has to be one of FFmpeg's padded frames.
  if (!result_ || cv::Size(result_->width, result_->height) != size || result_->format != format ||
      av_frame_is_writable(result_.get()) == 0) {
    result_ = NewFrame(size, format);
  }
  sws_scale(scaler_.get(), frame.data, frame.linesize, 0, frame.height, result_->data,
            result_->linesize);
  return *result_;
}

}  // namespace ventral::ffmpeg
