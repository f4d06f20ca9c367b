#include "client/cli/look_command.h"

#include <deque>
#include <future>
#include <iostream>
#include <utility>

#include "client/cli/frame_source.h"
#include "client/cli/output/annotated_output.h"
#include "client/cli/output/annotation.h"
#include "client/cli/output/json_lines.h"
#include "client/cli/output/table_rows.h"
#include "client/terminal/terminal.h"
#include "core/media/image.h"
#include "core/media/input.h"

namespace ventral {
namespace {

namespace fs = std::filesystem;

// Requests in flight beyond one for each of the server's threads, so that none of those waits.
constexpr size_t kSpareRequests = 2;

// Sends the frames of all inputs, a few at a time, and presents the replies in order.
template <typename Request, typename Response>
class LookRun {
 public:
  using Method = Response (Client::*)(const Request&) const;

  LookRun(const Client& client, Method method, const LookArguments& arguments)
      : client_(client),
        method_(method),
        arguments_(arguments),
        options_(arguments.search.ToOptions()) {}

  bool Run() {
    const std::vector<fs::path> files = ListFiles();
    Require(arguments_.depth.empty() || files.size() <= 1 || fs::is_directory(arguments_.depth),
            "for several pictures, --depth is a folder with NAME.png for each");
    if (!arguments_.output.empty()) {
      const bool several = arguments_.inputs.size() > 1 || fs::is_directory(arguments_.inputs[0]);
      output_.emplace(arguments_.output, files, several);
    }
    window_ = client_.GetServerInfo().threads() + kSpareRequests;
    for (const fs::path& file : files) {
      if (!Attempt(file, [&] { Send(file); })) all_read_ = false;
    }
    while (!in_flight_.empty()) PresentOldest();
    if (output_) output_->Finish();
    return all_read_;
  }

 private:
  struct Source {
    fs::path path;
    std::optional<double> frames_per_second;
    bool failed = false;  // So that a video's error is told once, not for every frame.
  };

  struct Flight {
    std::shared_ptr<Source> source;
    int index = 0;
    cv::Mat bgr;
    std::future<Response> reply;
  };

  std::vector<fs::path> ListFiles() {
    std::vector<fs::path> files;
    for (const std::string& input : arguments_.inputs) {
      all_read_ &= Attempt(input, [&] {
        const auto found =
            fs::is_directory(input) ? ListMedia(input) : std::vector<fs::path>{input};
        if (found.empty()) throw Error(Error::Code::kNotFound, "it holds no image or video");
        files.insert(files.end(), found.begin(), found.end());
      });
    }
    return files;
  }

  [[nodiscard]] std::string ReadDepth(const Source& source) const {
    Require(!source.frames_per_second, "--depth is for stills");
    const fs::path depth = arguments_.depth;
    return ReadStillFile(fs::is_directory(depth) ? depth / source.path.stem().concat(".png")
                                                 : depth);
  }

  void Send(const fs::path& file) {
    FrameSource frames(file);
    const auto source = std::make_shared<Source>(Source{file, frames.frames_per_second()});
    while (!source->failed) {
      std::optional<FrameSource::Item> item = frames.Next();
      if (!item) return;
      Request request;
      *request.mutable_frame() = std::move(item->frame);
      arguments_.search.AddIntrinsics(*request.mutable_frame());
      if (!arguments_.depth.empty()) request.mutable_frame()->set_depth_png(ReadDepth(*source));
      *request.mutable_options() = options_;
      in_flight_.push_back({source, item->index, item->bgr,
                            std::async(std::launch::async, method_, &client_, std::move(request))});
      if (in_flight_.size() >= window_) PresentOldest();
    }
  }

  void PresentOldest() {
    Flight flight = std::move(in_flight_.front());
    in_flight_.pop_front();
    Source& source = *flight.source;
    if (source.failed) return;
    source.failed = !Attempt(source.path, [&] { Present(flight, flight.reply.get()); });
    if (source.failed) all_read_ = false;
  }

  void Present(const Flight& flight, const Response& response) {
    const Source& source = *flight.source;
    std::cout << (arguments_.json ? JsonLine(source.path, flight.index, response)
                                  : TableRows(source.path, flight.index, response,
                                              std::exchange(first_row_, false)))
              << std::flush;
    if (!output_) return;
    cv::Mat bgr = source.frames_per_second ? flight.bgr : ReadImage(source.path).Flat();
    Annotate(response, bgr);
    if (source.frames_per_second) {
      output_->WriteVideoFrame(source.path, flight.index, *source.frames_per_second, bgr);
    } else {
      output_->WriteStill(source.path, bgr);
    }
  }

  const Client& client_;
  Method method_;
  const LookArguments& arguments_;
  v1::SearchOptions options_;
  std::optional<AnnotatedOutput> output_;
  size_t window_ = 1;
  std::deque<Flight> in_flight_;
  bool first_row_ = true;
  bool all_read_ = true;
};

}  // namespace

bool RecognizeInputs(const Client& client, const LookArguments& arguments) {
  return LookRun(client, &Client::Recognize, arguments).Run();
}

bool ClassifyInputs(const Client& client, const LookArguments& arguments) {
  return LookRun(client, &Client::Classify, arguments).Run();
}

}  // namespace ventral
