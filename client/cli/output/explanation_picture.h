#pragma once

#include <opencv2/core/mat.hpp>

#include "ventral/v1/gallery.pb.h"
#include "ventral/v1/recognition.pb.h"

namespace ventral {

// The frame with its candidates numbered, and beside it each one next to its stored view.
cv::Mat DrawExplanation(const cv::Mat& bgr, const v1::RecognizeResponse& response,
                        const v1::GetObjectResponse& object);

}  // namespace ventral
