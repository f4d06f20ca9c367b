#pragma once

#include <memory>
#include <string>

#include "core/pipeline/frame_job.h"

namespace ventral {

class Cameras;
struct ServingContext;

// What the server has done, for Prometheus. It holds no label and no picture. Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountFrame(const FrameResult& result);
  void CountDrop();
  void CountError(const Error& error);

  // In the text format, with the state of the other two as it is now.
  std::string Render(const ServingContext& serving, const Cameras& cameras);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace ventral
