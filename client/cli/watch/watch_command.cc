#include "client/cli/watch/watch_command.h"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <future>
#include <iostream>
#include <mutex>
#include <utility>

#include "client/cli/output/annotation.h"
#include "client/cli/output/json_lines.h"
#include "client/cli/output/table_rows.h"
#include "client/cli/watch/watch_sources.h"
#include "client/cli/watch/window.h"
#include "core/base/at_exit.h"
#include "core/base/text.h"
#include "core/media/camera.h"

namespace ventral {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kWindowPoll(5);
constexpr std::chrono::seconds kRatePeriod(2);  // Also how long a picture counts as live.

Sightings ChooseSource(const Client& client, const WatchArguments& arguments, bool pictures) {
  const std::string& source = arguments.source;
  if (arguments.camera_pin) ParseCameraPin(source, *arguments.camera_pin);
  const v1::ListCamerasResponse list = client.ListCameras();
  std::string names;
  for (const v1::CameraStatus& camera : list.cameras()) {
    names += (names.empty() ? "" : ", ") + camera.name();
    if (camera.name() != source) continue;
    if (!arguments.no_tracking && !arguments.search.intrinsics &&
        arguments.search.ToOptions().ByteSizeLong() == 0)
      return FromServerCamera(client, source, pictures);
    throw Error(
        Error::Code::kInvalidArgument,
        "a server's camera is searched with the server's settings; leave out the search flags");
  }
  if (KindOfCamera(source) == CameraKind::kFile && !std::filesystem::exists(source)) {
    throw Error(Error::Code::kNotFound, source.substr(source.rfind('@') + 1) +
                                            " is neither a file nor one of the server's cameras (" +
                                            (names.empty() ? "it has none" : names) + ")");
  }
  return FromLocalSource(client, arguments, pictures);
}

// Ends without an error after `limit` results, or once `stop` is requested.
void Follow(const Sightings& sightings, std::optional<int64_t> limit, std::stop_source stop,
            const std::function<void(Sighting)>& take) {
  int64_t results = 0;
  try {
    sightings(stop.get_token(), [&](Sighting sighting) {
      if (stop.stop_requested()) return;
      if (sighting.notice.empty() && ++results == limit) stop.request_stop();
      take(std::move(sighting));
    });
  } catch (const Error&) {
    if (!stop.stop_requested()) throw;
  }
}

void PrintLines(const Sightings& sightings, const std::string& source,
                const WatchArguments& arguments) {
  google::protobuf::RepeatedPtrField<v1::Event>
      events;  // Those of a notice go with the next frame.
  Follow(sightings, arguments.frames, {}, [&](Sighting sighting) {
    if (!sighting.notice.empty()) std::cerr << sighting.notice << '\n';
    if (arguments.events) {
      for (const v1::Event& event : sighting.events)
        std::cout << (arguments.json ? JsonLine(source, event) : TableRow(event));
    } else {
      events.MergeFrom(sighting.events);
      if (!sighting.notice.empty()) return;
      sighting.events = std::exchange(events, {});
      std::cout << JsonLine(source, sighting);
    }
    if (!(std::cout << std::flush))
      throw Error(Error::Code::kFailedPrecondition, "cannot write the standard output");
  });
}

// The newest sighting, on its way from the thread that receives to the one that draws.
class Latest {
 public:
  void Put(Sighting sighting) {
    const std::scoped_lock lock(mutex_);
    sighting_ = std::move(sighting);
    times_.push_back(Clock::now());
    while (times_.size() > 2 && times_.back() - times_.front() > kRatePeriod) times_.pop_front();
  }

  // Nothing unless there is something new to show.
  std::optional<cv::Mat> Draw() {
    std::unique_lock lock(mutex_);
    if (!sighting_ && live_ && Clock::now() - times_.back() > kRatePeriod)
      sighting_.emplace().notice = "Waiting for frames";
    if (!sighting_) return std::nullopt;
    const Sighting sighting = *std::exchange(sighting_, std::nullopt);
    const std::chrono::duration<double> period = times_.back() - times_.front();
    const double rate = times_.size() > 1 ? (times_.size() - 1) / period.count() : 0;
    live_ = sighting.notice.empty();
    lock.unlock();
    if (!live_) return DrawNotice(sighting.notice);
    cv::Mat bgr = sighting.bgr.clone();
    Annotate(sighting.result.detections(), rate > 0 ? fmt::format("{:.0f} frames/s", rate) : "",
             bgr);
    return bgr;
  }

 private:
  std::mutex mutex_;
  std::optional<Sighting> sighting_;
  std::deque<Clock::time_point> times_;
  bool live_ = false;
};

void ShowInWindow(const Sightings& sightings, std::optional<int64_t> limit, Window& window) {
  Latest latest;
  std::stop_source stop;
  std::future<void> following = std::async(std::launch::async, [&] {
    Follow(sightings, limit, stop, [&](Sighting sighting) { latest.Put(std::move(sighting)); });
  });
  const auto end = AtExit([&] { stop.request_stop(); });
  while (following.wait_for(kWindowPoll) != std::future_status::ready) {
    if (const std::optional<cv::Mat> picture = latest.Draw()) window.Show(*picture);
    if (!window.HandleEvents()) stop.request_stop();
  }
  following.get();
}

}  // namespace

void Watch(const Client& client, const WatchArguments& arguments) {
  const std::string shown = WithoutAddresses(arguments.source);
  const std::unique_ptr<Window> window =
      arguments.json || arguments.events ? nullptr : Window::Open(Printable(shown) + " - Ventral");
  const Sightings sightings = ChooseSource(client, arguments, window != nullptr);
  window ? ShowInWindow(sightings, arguments.frames, *window)
         : PrintLines(sightings, shown, arguments);
}

}  // namespace ventral
