#pragma once

#include <opencv2/core/mat.hpp>
#include <string>

#include "ventral/v1/recognition.pb.h"

namespace ventral {

// Draws results on their frame. An outline that is only remembered is dashed. `note` goes in a
// corner.
void Annotate(const google::protobuf::RepeatedPtrField<v1::Detection>& detections,
              const std::string& note, cv::Mat& bgr);
void Annotate(const v1::RecognizeResponse& response, cv::Mat& bgr);
void Annotate(const v1::ClassifyResponse& response, cv::Mat& bgr);

// A picture that says why there is no frame.
cv::Mat DrawNotice(const std::string& text);

}  // namespace ventral
