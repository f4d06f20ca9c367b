#pragma once

#include <opencv2/core/mat.hpp>

#include "ventral/v1/recognition.pb.h"

namespace ventral {

// Draws a result on its frame. The font is ASCII only, and shows other characters as "?".
void Annotate(const v1::RecognizeResponse& response, cv::Mat& bgr);
void Annotate(const v1::ClassifyResponse& response, cv::Mat& bgr);

}  // namespace ventral
