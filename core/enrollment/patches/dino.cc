#include "core/enrollment/patches/dino.h"

#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/numeric/parallel_for.h"
#include "core/enrollment/patches/linear.h"
#include "core/enrollment/patches/rows.h"
#include "core/enrollment/patches/tensors.h"

namespace ventral {
namespace {

constexpr int kDinoBlocks = 12;
constexpr int kHeadWidth = 64;
constexpr int kHiddenWidth = 4 * kDinoWidth;
constexpr int kPatchInputs = 3 * kDinoPatchPixels * kDinoPatchPixels;
constexpr int kPositionsSide = 37;  // Patches, of the pictures that it was trained on.

// A layer's weights and biases, side by side in a row for each output.
cv::Mat1f ReadLayer(const Tensors& tensors, const std::string& name, int outputs, int inputs) {
  cv::Mat1f layer;
  cv::hconcat(tensors.Get(name + ".weight", outputs, inputs),
              tensors.Get(name + ".bias", outputs, 1), layer);
  return layer;
}

cv::Mat1f ScaleOutputs(cv::Mat1f layer, const cv::Mat1f& scales) {
  for (int i = 0; i < layer.rows; ++i) layer.row(i) *= scales(i);
  return layer;
}

ByteRows Rounded(const cv::Mat1f& values) {
  ByteRows rounded(values.rows, values.cols);
  RoundRows(values, 0, rounded);
  return rounded;
}

cv::Mat1f ReadProjections(const Tensors& tensors, const std::string& attention) {
  const auto read = [&](const char* part) {
    return ReadLayer(tensors, attention + part, kDinoWidth, kDinoWidth);
  };
  cv::Mat1f all;
  cv::vconcat(
      std::vector<cv::Mat>{read("query") / std::sqrt(kHeadWidth), read("key"), read("value")}, all);
  return all;
}

}  // namespace

class Dino::Block {
 public:
  Block(const Tensors& t, const std::string& name)
      : gains_{t.Get(name + "norm1.weight", 1, kDinoWidth),
               t.Get(name + "norm2.weight", 1, kDinoWidth)},
        biases_{t.Get(name + "norm1.bias", 1, kDinoWidth),
                t.Get(name + "norm2.bias", 1, kDinoWidth)},
        project_(ReadProjections(t, name + "attention.attention.")),
        merge_(ScaleOutputs(ReadLayer(t, name + "attention.output.dense", kDinoWidth, kDinoWidth),
                            t.Get(name + "layer_scale1.lambda1", 1, kDinoWidth))),
        widen_(ReadLayer(t, name + "mlp.fc1", kHiddenWidth, kDinoWidth)),
        narrow_(ScaleOutputs(ReadLayer(t, name + "mlp.fc2", kDinoWidth, kHiddenWidth),
                             t.Get(name + "layer_scale2.lambda1", 1, kDinoWidth))) {}

  // The rows after the first `count` only fill the last batch.
  void Update(cv::Mat1f tokens, int count) const {
    const auto add = [&](const cv::Mat1f& change, cv::Range rows) {
      tokens.rowRange(rows) += change;
    };
    merge_.Apply(Rounded(Attend(LayerNorm(tokens, gains_[0], biases_[0]), count)), add);
    ByteRows hidden(tokens.rows, kHiddenWidth);
    widen_.Apply(Rounded(LayerNorm(tokens, gains_[1], biases_[1])),
                 [&](cv::Mat1f& sums, cv::Range rows) {
                   Gelu(sums);
                   RoundRows(sums, rows.start, hidden);
                 });
    narrow_.Apply(hidden, add);
  }

 private:
  // softmax(queries keys^T) values, for each head.
  [[nodiscard]] cv::Mat1f Attend(const cv::Mat1f& tokens, int count) const {
    constexpr int kHeads = kDinoWidth / kHeadWidth;
    const auto columns = [](int head) {
      return cv::Range(head * kHeadWidth, (head + 1) * kHeadWidth);
    };
    std::array<cv::Mat1f, size_t{3} * kHeads> parts;
    for (cv::Mat1f& part : parts) part.create(tokens.rows, kHeadWidth);
    project_.Apply(Rounded(tokens), [&](const cv::Mat1f& projected, cv::Range rows) {
      for (int i = 0; i < 3 * kHeads; ++i)
        projected.colRange(columns(i)).copyTo(parts[i].rowRange(rows));
    });
    cv::Mat1f mixed(tokens.size());
    for (int head = 0; head < kHeads; ++head) {
      cv::Mat1f weights = DotProducts(parts[head], parts[kHeads + head]);
      Softmax(weights, count);
      Product(weights, parts[2 * kHeads + head]).copyTo(mixed.colRange(columns(head)));
    }
    return mixed;
  }

  std::array<cv::Mat1f, 2> gains_, biases_;
  Linear project_, merge_, widen_, narrow_;
};

Dino::Dino(const std::filesystem::path& folder) : blocks_(kDinoBlocks) {
  const std::filesystem::path path = folder / "model.safetensors";
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
    throw Error(Error::Code::kFailedPrecondition,
                "enrollment needs the weights of facebook/dinov2-small in " + path.string() +
                    "; --dinov2 names another folder");
  }
  const std::string bytes = ReadFile(path);
  Concerning(path.string() + " is not facebook/dinov2-small", [&] {
    const Tensors t(bytes);
    const std::string patches = "embeddings.patch_embeddings.projection.";
    patch_weights_ = t.Get(patches + "weight", kDinoWidth, kPatchInputs);
    patch_biases_ = t.Get(patches + "bias", 1, kDinoWidth);
    class_token_ = t.Get("embeddings.cls_token", 1, kDinoWidth);
    positions_ =
        t.Get("embeddings.position_embeddings", 1 + kPositionsSide * kPositionsSide, kDinoWidth);
    last_gains_ = t.Get("layernorm.weight", 1, kDinoWidth);
    last_biases_ = t.Get("layernorm.bias", 1, kDinoWidth);
    ParallelFor(kDinoBlocks, [&](size_t i) {
      blocks_[i] = std::make_unique<const Block>(t, "encoder.layer." + std::to_string(i) + ".");
    });
  });
}

Dino::~Dino() = default;

cv::Mat1f Dino::Embed(const cv::Mat& bgr) const {
  constexpr std::array kMeans{0.485, 0.456, 0.406};  // Of red, green and blue.
  constexpr std::array kDeviations{0.229, 0.224, 0.225};
  const cv::Size patch(kDinoPatchPixels, kDinoPatchPixels);
  const cv::Size grid = bgr.size() / kDinoPatchPixels;
  cv::Mat1f inputs(grid.area(), kPatchInputs);
  for (int color = 0; color < 3; ++color) {
    cv::Mat plane;
    cv::extractChannel(bgr, plane, 2 - color);
    plane.convertTo(plane, CV_32F, 1 / (255 * kDeviations[color]),
                    -kMeans[color] / kDeviations[color]);
    for (int i = 0; i < grid.area(); ++i) {
      plane({cv::Point(i % grid.width, i / grid.width) * kDinoPatchPixels, patch})
          .copyTo(cv::Mat1f(patch.height, patch.width, &inputs(i, color * patch.area())));
    }
  }
  cv::Mat positions;
  cv::resize(positions_.rowRange(1, positions_.rows).cv::Mat::reshape(kDinoWidth, kPositionsSide),
             positions, grid, 0, 0, cv::INTER_CUBIC);
  return DotProducts(inputs, patch_weights_) + cv::repeat(patch_biases_, grid.area(), 1) +
         positions.reshape(1, grid.area());
}

cv::Mat1f Dino::Tokens(const cv::Mat& bgr) const {
  const cv::Mat1f patches = Embed(bgr);
  const int count = 1 + patches.rows;
  cv::Mat1f tokens(cvCeil(1.0 * count / kDinoBatch) * kDinoBatch, kDinoWidth, 0.0F);
  cv::add(class_token_, positions_.row(0), tokens.row(0));
  patches.copyTo(tokens.rowRange(1, count));
  for (const auto& block : blocks_) block->Update(tokens, count);
  return LayerNorm(tokens.rowRange(1, count), last_gains_, last_biases_);
}

}  // namespace ventral
