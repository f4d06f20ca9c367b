#include "core/media/video_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <new>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/display.h>
}

#include "core/error.h"
#include "core/media/ffmpeg.h"
#include "core/media/file.h"
#include "core/media/image.h"
#include "core/media/orientation.h"
#include "core/media/still_header.h"

namespace ventral {
namespace {

// Containers that hold their own data. FFmpeg would follow a playlist to other files.
constexpr const char* kContainers = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,yuv4mpegpipe";

// Browser recordings state no frame rate, or that of their millisecond clock.
constexpr double kMaxBelievableRate = 480;
constexpr double kUsualRate = 30;

// A whole file's packets reach this share of its stated duration, less the slack in seconds.
constexpr double kWholeShare = 0.9;
constexpr double kWholeSlack = 0.25;

constexpr double kMaxPixelAspect = 4;  // Anything beyond is a damaged header.

struct CloseInput {
  void operator()(AVFormatContext* input) const { avformat_close_input(&input); }
};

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

struct VideoReader::State {
  [[noreturn]] void Refuse(const std::string& cause) const {
    throw Error(Error::Code::kInvalidArgument, path.string() + ": " + cause);
  }

  void OpenContainer() {
    AVDictionary* options = nullptr;
    av_dict_set(&options, "format_whitelist", kContainers, 0);
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    AVFormatContext* opened = nullptr;
    const int status =
        avformat_open_input(&opened, ffmpeg::FileUrl(path).c_str(), nullptr, &options);
    av_dict_free(&options);
    input.reset(opened);
    if (status == AVERROR(EINVAL)) {
      Refuse(
          "not a video in a supported container such as MP4, MOV, MKV, WebM or AVI (playlists "
          "are not followed)");
    }
    if (status == AVERROR(EACCES)) Refuse(ffmpeg::Describe(status));
    if (status < 0 || avformat_find_stream_info(opened, nullptr) < 0) {
      Refuse("not an image or a video, or a video that is cut off");
    }
  }

  void OpenDecoder() {
    const AVCodec* codec = nullptr;
    const int found = av_find_best_stream(input.get(), AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    if (found == AVERROR_DECODER_NOT_FOUND) Refuse("the video's codec is not supported");
    if (found < 0) Refuse("the file has no video track, or is cut off");
    stream = input->streams[found];
    if (stream->codecpar->width > 0) {
      CheckPixelCount(stream->codecpar->width, stream->codecpar->height);
    }
    decoder.reset(avcodec_alloc_context3(codec));
    if (!decoder || !packet || !frame) throw std::bad_alloc();
    int status = avcodec_parameters_to_context(decoder.get(), stream->codecpar);
    decoder->max_pixels = kMaxPixels;
    if (status >= 0) status = avcodec_open2(decoder.get(), codec, nullptr);
    if (status < 0) Refuse("cannot decode the video: " + ffmpeg::Describe(status));
  }

  // A file with its index up front shows at once that it is cut off.
  void CheckIndex() const {
    const AVIndexEntry* last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    if (last != nullptr && last->pos + last->size > bytes) Refuse("the video is cut off");
  }

  // Any other shows it by ending well before its stated duration.
  void CheckEnd() const {
    double stated = static_cast<double>(input->duration) / AV_TIME_BASE;
    if (input->duration_estimation_method != AVFMT_DURATION_FROM_STREAM) stated = 0;
    // FFmpeg shortens an AVI's duration to match a short file, but not its frame count.
    if (std::string_view(input->iformat->name) == "avi") {
      stated = static_cast<double>(stream->nb_frames) * av_q2d(stream->time_base);
    }
    if (seconds_read < kWholeShare * stated - kWholeSlack) Refuse("the video is cut off");
    if (decoded == 0) Refuse("the video has no frame that can be decoded");
  }

  // Hands the decoder the track's next packet, or the end of the file.
  void Feed() {
    while (av_read_frame(input.get(), packet.get()) >= 0) {
      const int64_t time = std::max(packet->pts, packet->dts);
      if (time != AV_NOPTS_VALUE) {
        const double unit = av_q2d(input->streams[packet->stream_index]->time_base);
        const double end = static_cast<double>(time) + static_cast<double>(packet->duration);
        seconds_read = std::max(seconds_read, end * unit);
      }
      const bool taken = packet->stream_index == stream->index &&
                         avcodec_send_packet(decoder.get(), packet.get()) >= 0;
      av_packet_unref(packet.get());
      if (taken) return;
    }
    avcodec_send_packet(decoder.get(), nullptr);
    drained = true;
  }

  bool Decode() {
    while (avcodec_receive_frame(decoder.get(), frame.get()) < 0) {
      if (drained) {
        CheckEnd();
        return false;
      }
      Feed();
    }
    if (decoded++ == 0) first_time = frame->best_effort_timestamp;
    return true;
  }

  // Stretches the short side of a pixel, which loses nothing.
  [[nodiscard]] cv::Size SquarePixelSize() const {
    const double aspect = av_q2d(av_guess_sample_aspect_ratio(input.get(), stream, frame.get()));
    cv::Size size(frame->width, frame->height);
    if (aspect > 1 && aspect <= kMaxPixelAspect) size.width = cvRound(size.width * aspect);
    if (aspect < 1 && aspect >= 1 / kMaxPixelAspect) size.height = cvRound(size.height / aspect);
    return size;
  }

  std::filesystem::path path;
  int64_t bytes = 0;
  std::unique_ptr<AVFormatContext, CloseInput> input;
  AVStream* stream = nullptr;
  ffmpeg::Owned<AVCodecContext> decoder;
  ffmpeg::Owned<AVPacket> packet{av_packet_alloc()};
  ffmpeg::Owned<AVFrame> frame{av_frame_alloc()};
  ffmpeg::Converter converter;
  int decoded = 0;
  bool drained = false;
  int64_t first_time = 0;
  double seconds_read = 0;
};

VideoReader::VideoReader(const std::filesystem::path& path) : state_(std::make_unique<State>()) {
  ffmpeg::Silence();
  state_->path = path;
  state_->bytes = static_cast<int64_t>(MediaFileSize(path));
  state_->OpenContainer();
  state_->OpenDecoder();
  state_->CheckIndex();
}

VideoReader::~VideoReader() = default;

std::optional<VideoFrame> VideoReader::Next() {
  State& state = *state_;
  if (!state.Decode()) return std::nullopt;
  const AVFrame& bgr =
      state.converter.Convert(*state.frame, state.SquarePixelSize(), AV_PIX_FMT_BGR24);
  VideoFrame result{
      .bgr = MakeUpright(ffmpeg::Pixels(bgr, CV_8UC3).clone(), OrientationOf(*state.stream)),
      .index = state.decoded - 1};
  const int64_t time = state.frame->best_effort_timestamp;
  result.seconds = time == AV_NOPTS_VALUE || state.first_time == AV_NOPTS_VALUE
                       ? result.index / frames_per_second()
                       : (static_cast<double>(time) - static_cast<double>(state.first_time)) *
                             av_q2d(state.stream->time_base);
  return result;
}

bool VideoReader::Skip() { return state_->Decode(); }

double VideoReader::progress() const {
  const auto position = static_cast<double>(avio_tell(state_->input->pb));
  return std::clamp(position / static_cast<double>(state_->bytes), 0.0, 1.0);
}

double VideoReader::frames_per_second() const {
  for (const AVRational rate : {state_->stream->avg_frame_rate, state_->stream->r_frame_rate}) {
    if (av_q2d(rate) > 0 && av_q2d(rate) <= kMaxBelievableRate) return av_q2d(rate);
  }
  return kUsualRate;
}

}  // namespace ventral
