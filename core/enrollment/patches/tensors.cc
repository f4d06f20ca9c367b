#include "core/enrollment/patches/tensors.h"

#include <endian.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "core/base/error.h"

namespace ventral {

Tensors::Tensors(std::string_view bytes) try {
  uint64_t header_bytes = 0;
  bytes.copy(reinterpret_cast<char*>(&header_bytes), sizeof(header_bytes));
  bytes = bytes.substr(sizeof(header_bytes));
  const auto header = nlohmann::json::parse(bytes.substr(0, le64toh(header_bytes)));
  bytes = bytes.substr(le64toh(header_bytes));
  for (const auto& [name, entry] : header.items()) {
    if (entry.value("dtype", "") != "F32") continue;
    const auto [begin, end] = entry.at("data_offsets").get<std::pair<size_t, size_t>>();
    tensors_[name] = bytes.substr(begin, end - begin);
  }
} catch (const std::exception&) {
  throw Error(Error::Code::kDataLoss, "it is cut off, or not a safetensors file");
}

cv::Mat1f Tensors::Get(const std::string& name, int rows, int columns) const {
  cv::Mat1f tensor(rows, columns);
  const auto found = tensors_.find(name);
  if (found != tensors_.end() && found->second.size() == tensor.total() * sizeof(float)) {
    std::memcpy(tensor.data, found->second.data(), found->second.size());
    if (cv::checkRange(tensor)) return tensor;
  }
  throw Error(Error::Code::kDataLoss, "its " + name + " is missing, damaged or of another shape");
}

}  // namespace ventral
