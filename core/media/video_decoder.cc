#include "core/media/video_decoder.h"

#include <array>
#include <cmath>
#include <new>

extern "C" {
#include <libavutil/display.h>
}

#include "core/error.h"
#include "core/media/image.h"
#include "core/media/orientation.h"

namespace ventral::ffmpeg {
namespace {

constexpr double kMaxPixelAspect = 4;  // Anything beyond is a damaged header.

// The stream's display matrix as an EXIF orientation.
int OrientationOf(const AVStream& stream) {
  const auto* matrix = reinterpret_cast<const int32_t*>(
      av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr));
  const double counterclockwise = matrix != nullptr ? av_display_rotation_get(matrix) : 0;
  if (std::isnan(counterclockwise)) return 1;
  constexpr std::array kByQuarterTurn = {1, 8, 3, 6};
  return kByQuarterTurn[(std::lround(counterclockwise / 90) + 4) % 4];
}

}  // namespace

int OpenInput(const std::string& url, const AVInputFormat* format, InputOptions options,
              AVIOInterruptCB interrupt, Input& input, int flags) {
  Silence();
  AVFormatContext* opened = avformat_alloc_context();
  if (opened == nullptr) throw std::bad_alloc();
  opened->interrupt_callback = interrupt;
  opened->flags |= flags;
  AVDictionary* dictionary = nullptr;
  for (const auto& [key, value] : options) av_dict_set(&dictionary, key, value, 0);
  const int status = avformat_open_input(&opened, url.c_str(), format, &dictionary);
  av_dict_free(&dictionary);
  input.reset(opened);
  return status;
}

VideoDecoder::VideoDecoder(AVFormatContext& input, const std::string& subject) : input_(&input) {
  const auto refuse = [&](const std::string& cause) {
    throw Error(Error::Code::kInvalidArgument, subject + cause);
  };
  const AVCodec* codec = nullptr;
  const int found = av_find_best_stream(&input, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
  if (found == AVERROR_DECODER_NOT_FOUND) refuse("the video's codec is not supported");
  if (found < 0) refuse("there is no video track, or it is cut off");
  stream_ = input.streams[found];
  if (stream_->codecpar->width > 0) {
    CheckPixelCount(stream_->codecpar->width, stream_->codecpar->height);
  }
  decoder_.reset(avcodec_alloc_context3(codec));
  if (!decoder_ || !frame_) throw std::bad_alloc();
  int status = avcodec_parameters_to_context(decoder_.get(), stream_->codecpar);
  decoder_->max_pixels = kMaxPixels;
  if (status >= 0) status = avcodec_open2(decoder_.get(), codec, nullptr);
  if (status < 0) refuse("cannot decode the video: " + Describe(status));
}

bool VideoDecoder::Send(const AVPacket* packet) {
  return (packet == nullptr || packet->stream_index == stream_->index) &&
         avcodec_send_packet(decoder_.get(), packet) >= 0;
}

bool VideoDecoder::Receive() { return avcodec_receive_frame(decoder_.get(), frame_.get()) >= 0; }

std::optional<double> VideoDecoder::Time() const {
  if (frame_->best_effort_timestamp == AV_NOPTS_VALUE) return std::nullopt;
  return static_cast<double>(frame_->best_effort_timestamp) * av_q2d(stream_->time_base);
}

cv::Mat VideoDecoder::Bgr() {
  // Stretching the short side of a pixel loses nothing.
  const double aspect = av_q2d(av_guess_sample_aspect_ratio(input_, stream_, frame_.get()));
  cv::Size size(frame_->width, frame_->height);
  if (aspect > 1 && aspect <= kMaxPixelAspect) size.width = cvRound(size.width * aspect);
  if (aspect < 1 && aspect >= 1 / kMaxPixelAspect) size.height = cvRound(size.height / aspect);
  const AVFrame& bgr = converter_.Convert(*frame_, size, AV_PIX_FMT_BGR24);
  return MakeUpright(Pixels(bgr, CV_8UC3).clone(), OrientationOf(*stream_));
}

}  // namespace ventral::ffmpeg
