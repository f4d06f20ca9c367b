#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>

#include "core/recognition/index.h"
#include "core/recognition/query.h"

namespace ventral {

// One frame on its way through the model. Call the steps once each, in order, from any thread.
class Glance {
 public:
  // Throws Error, naming the field, when the query does not fit the frame or the index.
  Glance(std::shared_ptr<const Index> index, const cv::Mat& bgr, Query query);
  ~Glance();

  void RunV1();
  void RunV2();
  void RunV4();
  Answer Conclude();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// All the steps at once.
Answer Look(std::shared_ptr<const Index> index, const cv::Mat& bgr, const Query& query = {});

}  // namespace ventral
