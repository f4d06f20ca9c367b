#pragma once

#include <deque>

#include "server/cameras/camera_feed.h"

namespace ventral {

// All of the server's cameras, running from construction to destruction.
class Cameras {
 public:
  Cameras(const std::vector<CameraSpec>& specs, ServingContext& serving)
      : pipeline_(serving.pipeline) {
    for (const CameraSpec& spec : specs) feeds_.emplace_back(spec, serving);
  }

  // No other source may still be sending frames.
  ~Cameras() {
    for (CameraFeed& feed : feeds_) feed.Stop();
    pipeline_.Drain();
  }

  [[nodiscard]] const std::deque<CameraFeed>& feeds() const { return feeds_; }

  // A client's name is only ever compared, never opened.
  CameraFeed& Find(const std::string& name) {
    for (CameraFeed& feed : feeds_) {
      if (feed.name() == name) return feed;
    }
    throw Error(Error::Code::kNotFound, "the server has no camera of that name");
  }

 private:
  Pipeline& pipeline_;
  std::deque<CameraFeed> feeds_;
};

}  // namespace ventral
