#pragma once

#include <map>
#include <opencv2/core/mat.hpp>
#include <string>
#include <string_view>

namespace ventral {

// The float tensors of a safetensors file. It refers to the bytes. Throws Error (kDataLoss).
class Tensors {
 public:
  explicit Tensors(std::string_view bytes);

  // A copy, in this shape.
  [[nodiscard]] cv::Mat1f Get(const std::string& name, int rows, int columns) const;

 private:
  std::map<std::string, std::string_view> tensors_;
};

}  // namespace ventral
