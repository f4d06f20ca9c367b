#include "core/recognition/model.h"

#include <fstream>
#include <utility>

#include "core/base/error.h"

namespace ventral {

std::shared_ptr<const Model> Model::Load(const std::filesystem::path& path) {
  const std::string context = "cannot load the model " + path.string() + ": ";
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(Error::Code::kNotFound, context + error.message());
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw Error(Error::Code::kFailedPrecondition, context + std::generic_category().message(errno));
  }
  try {
    AnyWeights weights = DecodeModel(bytes);
    return std::make_shared<const Model>(std::move(weights), ModelHash(bytes));
  } catch (const Error& cause) {
    throw Error(cause.code(), context + cause.what());
  }
}

Model::Model(AnyWeights weights, std::string hash)
    : weights_(std::move(weights)), hash_(std::move(hash)) {
  if (paper() != nullptr) return;
  const Weights& own = this->weights();
  cortex_.emplace(own.cortex);
  readout_.emplace(own.readout);
  words_ = PackCells(own.words);
  subwords_ = PackCells(own.subwords);
  cohort_ = PackCells(own.negatives);
  constexpr size_t kSampleStep = 7;  // Shares no factor with a row's length.
  std::vector<Cell> sample;
  for (size_t i = 0; i < own.negatives.size(); i += kSampleStep) sample.push_back(own.negatives[i]);
  cohort_sample_ = PackCells(sample);
}

}  // namespace ventral
