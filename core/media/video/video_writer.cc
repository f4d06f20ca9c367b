#include "core/media/video/video_writer.h"

#include <algorithm>
#include <new>

extern "C" {
#include <libavformat/avformat.h>
#include <libavutil/opt.h>
}

#include "core/base/error.h"
#include "core/media/video/ffmpeg.h"

namespace ventral {
namespace {

constexpr int kMaxRateTerm = 60'000;   // Holds 60000/1001, and fits MPEG-4's 16-bit clock.
constexpr double kBitsPerPixel = 0.3;  // Keeps drawn lines and labels crisp in any codec.

}  // namespace

struct VideoWriter::State {
  struct CloseOutput {
    void operator()(AVFormatContext* output) const {
      avio_closep(&output->pb);
      avformat_free_context(output);
    }
  };

  void Check(int status) const {
    if (status >= 0) return;
    throw Error(Error::Code::kFailedPrecondition,
                "cannot write " + path.string() + ": " + ffmpeg::Describe(status));
  }

  // A null frame flushes the encoder.
  void Encode(const AVFrame* frame) const {
    Check(avcodec_send_frame(encoder.get(), frame));
    while (avcodec_receive_packet(encoder.get(), packet.get()) >= 0) {
      packet->duration = 1;
      av_packet_rescale_ts(packet.get(), encoder->time_base, stream->time_base);
      Check(av_interleaved_write_frame(output.get(), packet.get()));
    }
  }

  std::filesystem::path path;
  std::unique_ptr<AVFormatContext, CloseOutput> output;
  AVStream* stream = nullptr;
  ffmpeg::Owned<AVCodecContext> encoder;
  ffmpeg::Owned<AVPacket> packet{av_packet_alloc()};
  ffmpeg::Converter converter;
  int64_t frames = 0;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, cv::Size size, double frames_per_second)
    : state_(std::make_unique<State>()) {
  ffmpeg::Silence();
  State& state = *state_;
  state.path = path;
  const std::string url = ffmpeg::FileUrl(path);
  AVFormatContext* output = nullptr;
  avformat_alloc_output_context2(&output, nullptr, nullptr, url.c_str());
  state.output.reset(output);
  const bool one_file = output != nullptr && (output->oformat->flags & AVFMT_NOFILE) == 0;
  const AVCodec* codec = one_file ? avcodec_find_encoder(output->oformat->video_codec) : nullptr;
  if (codec == nullptr) {
    throw Error(Error::Code::kInvalidArgument,
                path.string() + ": a video's name must end in .mp4, .mov, .mkv, .webm or .avi");
  }

  state.stream = avformat_new_stream(output, nullptr);
  state.encoder.reset(avcodec_alloc_context3(codec));
  if (state.stream == nullptr || !state.encoder || !state.packet) throw std::bad_alloc();
  AVCodecContext& encoder = *state.encoder;
  encoder.pix_fmt = AV_PIX_FMT_YUV420P;  // What every player takes. It needs even sides.
  encoder.width = size.width + size.width % 2;
  encoder.height = size.height + size.height % 2;
  encoder.framerate = av_d2q(frames_per_second, kMaxRateTerm);
  encoder.time_base = av_inv_q(encoder.framerate);
  if ((output->oformat->flags & AVFMT_GLOBALHEADER) != 0) {
    encoder.flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  }
  // The encoder shares the cores with recognition, so speed counts for more than file size.
  if (codec->id == AV_CODEC_ID_H264) {
    av_opt_set(&encoder, "preset", "superfast", AV_OPT_SEARCH_CHILDREN);
  } else {
    av_opt_set(&encoder, "deadline", "realtime", AV_OPT_SEARCH_CHILDREN);
    encoder.bit_rate = static_cast<int64_t>(kBitsPerPixel * size.area() * frames_per_second);
  }
  state.Check(avcodec_open2(&encoder, codec, nullptr));
  state.Check(avcodec_parameters_from_context(state.stream->codecpar, &encoder));
  state.stream->time_base = encoder.time_base;
  state.Check(avio_open(&output->pb, url.c_str(), AVIO_FLAG_WRITE));
  state.Check(avformat_write_header(output, nullptr));
}

VideoWriter::~VideoWriter() = default;

void VideoWriter::Write(const cv::Mat& bgr) {
  State& state = *state_;
  const ffmpeg::Owned<AVFrame> source = ffmpeg::NewFrame(bgr.size(), AV_PIX_FMT_BGR24);
  bgr.copyTo(ffmpeg::Pixels(*source, CV_8UC3));
  AVFrame& frame = state.converter.Convert(*source, {state.encoder->width, state.encoder->height},
                                           state.encoder->pix_fmt);
  frame.pts = state.frames++;
  state.Encode(&frame);
}

void VideoWriter::Finish() {
  state_->Encode(nullptr);
  state_->Check(av_write_trailer(state_->output.get()));
  state_->Check(avio_closep(&state_->output->pb));
}

}  // namespace ventral
