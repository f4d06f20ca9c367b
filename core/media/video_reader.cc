#include "core/media/video_reader.h"

#include <algorithm>
#include <new>

#include "core/base/error.h"
#include "core/media/file.h"
#include "core/media/video/video_decoder.h"

namespace ventral {
namespace {

// Containers that hold their own data. FFmpeg would follow a playlist to other files.
constexpr const char* kContainers = "mov,matroska,avi,mpegts,mpeg,ogg,flv,asf,yuv4mpegpipe,mpjpeg";

// Browser recordings state no frame rate, or that of their millisecond clock.
constexpr double kMaxBelievableRate = 480;
constexpr double kUsualRate = 30;

// A whole file's packets reach this share of its stated duration, less the slack in seconds.
constexpr double kWholeShare = 0.9;
constexpr double kWholeSlack = 0.25;

}  // namespace

struct VideoReader::State {
  [[noreturn]] void Refuse(const std::string& cause) const {
    throw Error(Error::Code::kInvalidArgument, path.string() + ": " + cause);
  }

  void OpenContainer() {
    const int status = ffmpeg::OpenInput(
        ffmpeg::FileUrl(path), nullptr,
        {{"format_whitelist", kContainers}, {"protocol_whitelist", "file"}}, {}, input);
    if (status == AVERROR(EINVAL)) {
      Refuse(
          "not a video in a supported container such as MP4, MOV, MKV, WebM or AVI (playlists "
          "are not followed)");
    }
    if (status == AVERROR(EACCES)) Refuse(ffmpeg::Describe(status));
    if (status < 0 || avformat_find_stream_info(input.get(), nullptr) < 0) {
      Refuse("not an image or a video, or a video that is cut off");
    }
  }

  [[nodiscard]] double StatedSeconds() const {
    const bool stated = input->duration_estimation_method == AVFMT_DURATION_FROM_STREAM;
    return stated ? static_cast<double>(input->duration) / AV_TIME_BASE : 0;
  }

  // A file with its index up front shows at once that it is cut off.
  void CheckIndex() const {
    const AVIndexEntry* last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    if (last != nullptr && last->pos + last->size > bytes) Refuse("the video is cut off");
  }

  // Any other shows it by ending well before its stated duration.
  void CheckEnd() const {
    double stated = StatedSeconds();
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
      const bool taken = decoder->Send(packet.get());
      av_packet_unref(packet.get());
      if (taken) return;
    }
    decoder->Send(nullptr);
    drained = true;
  }

  bool Decode() {
    while (!decoder->Receive()) {
      if (drained) {
        CheckEnd();
        return false;
      }
      Feed();
    }
    if (decoded++ == 0) first_time = decoder->Time();
    return true;
  }

  std::filesystem::path path;
  int64_t bytes = 0;
  ffmpeg::Input input;
  AVStream* stream = nullptr;
  std::optional<ffmpeg::VideoDecoder> decoder;
  ffmpeg::Owned<AVPacket> packet{av_packet_alloc()};
  int decoded = 0;
  bool drained = false;
  std::optional<double> first_time;
  double seconds_read = 0;
};

VideoReader::VideoReader(const std::filesystem::path& path, std::function<void()> on_damaged_frame)
    : state_(std::make_unique<State>()) {
  if (!state_->packet) throw std::bad_alloc();
  state_->path = path;
  state_->bytes = static_cast<int64_t>(MediaFileSize(path));
  state_->OpenContainer();
  state_->stream =
      &state_->decoder.emplace(*state_->input, path.string() + ": ", std::move(on_damaged_frame))
           .stream();
  state_->CheckIndex();
}

VideoReader::~VideoReader() = default;

std::optional<VideoFrame> VideoReader::Next() {
  State& state = *state_;
  if (!state.Decode()) return std::nullopt;
  VideoFrame result{.bgr = state.decoder->Bgr(), .index = state.decoded - 1};
  const std::optional<double> time = state.decoder->Time();
  result.seconds =
      time && state.first_time ? *time - *state.first_time : result.index / frames_per_second();
  return result;
}

bool VideoReader::Skip() { return state_->Decode(); }

double VideoReader::progress() const {
  const auto position = static_cast<double>(avio_tell(state_->input->pb));
  return std::clamp(position / static_cast<double>(state_->bytes), 0.0, 1.0);
}

double VideoReader::stated_seconds() const { return state_->StatedSeconds(); }

double VideoReader::frames_per_second() const {
  for (const AVRational rate : {state_->stream->avg_frame_rate, state_->stream->r_frame_rate}) {
    if (av_q2d(rate) > 0 && av_q2d(rate) <= kMaxBelievableRate) return av_q2d(rate);
  }
  return kUsualRate;
}

}  // namespace ventral
