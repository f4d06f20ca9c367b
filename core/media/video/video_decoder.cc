#include "core/media/video/video_decoder.h"

#include <algorithm>
#include <cmath>
#include <new>
#include <tuple>

#include "core/base/error.h"
#include "core/media/color.h"
#include "core/media/image.h"
#include "core/media/orientation.h"

namespace ventral::ffmpeg {
namespace {

constexpr double kMaxPixelAspect = 4;  // Anything beyond is a damaged header.

// FFmpeg 6.1 moved both of these.
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
const uint8_t* DisplayMatrixOf(const AVStream& stream) {
  const AVPacketSideData* found =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  return found != nullptr ? found->data : nullptr;
}

bool IsKeyFrame(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_KEY) != 0; }
#else
const uint8_t* DisplayMatrixOf(const AVStream& stream) {
  return av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
}

bool IsKeyFrame(const AVFrame& frame) { return frame.key_frame != 0; }
#endif

// The stream's display matrix as an EXIF orientation. It shows the pixel (x, y) at
// (a x + c y, b x + d y), so its signs tell the flips, which its angle does not.
int OrientationOf(const AVStream& stream) {
  const auto* matrix = reinterpret_cast<const int32_t*>(DisplayMatrixOf(stream));
  if (matrix == nullptr) return 1;
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  const bool sideways = std::abs(b) + std::abs(c) > std::abs(a) + std::abs(d);
  const bool left_right = (sideways ? c : a) < 0;
  const bool top_bottom = (sideways ? b : d) < 0;
  const int upright = sideways ? 5 : 1;
  if (top_bottom) return upright + (left_right ? 2 : 3);
  return upright + (left_right ? 1 : 0);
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
  input.reset(opened);
  const int status = avformat_open_input(&opened, url.c_str(), format, &dictionary);
  av_dict_free(&dictionary);
  if (status < 0) std::ignore = input.release();  // FFmpeg has freed it.
  return status;
}

VideoDecoder::VideoDecoder(AVFormatContext& input, const std::string& subject,
                           std::function<void()> on_damaged_frame)
    : input_(&input), on_damaged_frame_(std::move(on_damaged_frame)) {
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
  // This decoder marks no frame. The others would refuse whole ones for a flaw in their metadata.
  if (codec->id == AV_CODEC_ID_MJPEG) decoder_->err_recognition |= AV_EF_EXPLODE;
  if (status >= 0) status = avcodec_open2(decoder_.get(), codec, nullptr);
  if (status < 0) refuse("cannot decode the video: " + Describe(status));
}

bool VideoDecoder::Send(const AVPacket* packet) {
  if (packet == nullptr) return avcodec_send_packet(decoder_.get(), nullptr) >= 0;
  if (packet->stream_index != stream_->index) return false;
  if (avcodec_send_packet(decoder_.get(), packet) >= 0) return true;
  // A stream that is joined between key frames starts with packets that are of no use.
  if (started_ || (packet->flags & AV_PKT_FLAG_KEY) != 0) {
    refused_pts_ = std::min(packet->pts, refused_pts_.value_or(packet->pts));
    CountDamage();
  }
  return false;
}

bool VideoDecoder::Receive() {
  while (avcodec_receive_frame(decoder_.get(), frame_.get()) >= 0) {
    started_ = true;
    if (IsWhole()) return true;
    CountDamage();
  }
  return false;
}

bool VideoDecoder::IsWhole() {
  if (refused_pts_ && (frame_->pts == AV_NOPTS_VALUE || frame_->pts >= *refused_pts_)) {
    refused_pts_.reset();
    damaged_ = true;
  }
  const bool marked =
      frame_->decode_error_flags != 0 || (frame_->flags & AV_FRAME_FLAG_CORRUPT) != 0;
  damaged_ = marked || (damaged_ && !IsKeyFrame(*frame_));
  return !damaged_;
}

void VideoDecoder::CountDamage() const {
  if (on_damaged_frame_) on_damaged_frame_();
}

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
  // Some files have the tags only in their container.
  const AVCodecParameters& track = *stream_->codecpar;
  const int primaries = frame_->color_primaries != AVCOL_PRI_UNSPECIFIED ? frame_->color_primaries
                                                                         : track.color_primaries;
  const int transfer =
      frame_->color_trc != AVCOL_TRC_UNSPECIFIED ? frame_->color_trc : track.color_trc;
  const cv::Mat bgr =
      NeedsConversion(primaries, transfer)
          ? ToSrgb(Pixels(converter_.Convert(*frame_, size, AV_PIX_FMT_BGR48), CV_16UC3), primaries,
                   transfer)
          : Pixels(converter_.Convert(*frame_, size, AV_PIX_FMT_BGR24), CV_8UC3).clone();
  return MakeUpright(bgr, OrientationOf(*stream_));
}

}  // namespace ventral::ffmpeg
