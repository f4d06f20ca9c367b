#include "core/recognition/presets/paper_model.h"

#include <cmath>

#include "core/base/error.h"
#include "core/base/geometry/cut_out.h"
#include "core/recognition/analysis.h"
#include "core/recognition/classify/ranking.h"
#include "core/recognition/classify/signatures.h"
#include "core/recognition/verify/verifier.h"

namespace ventral {
namespace {

[[noreturn]] void RefuseToSearch() {
  throw Error(Error::Code::kFailedPrecondition,
              "the paper model cannot search a frame: use classify, or a realtime model");
}

class PaperAnalysis final : public Analysis {
 public:
  PaperAnalysis(const PaperWeights& weights, cv::Mat bgr)
      : weights_(weights), sheet_(std::move(bgr)) {}

  void RunV1() override { sheet_ = RespondPaperV1(weights_.cortex.v1, PaperInput(sheet_)); }
  void RunV2() override { sheet_ = RespondPaperArea(kPaperV2, weights_.cortex.v2, sheet_); }
  void RunV4() override { sheet_ = RespondPaperArea(kPaperV4, weights_.cortex.v4, sheet_); }

  [[nodiscard]] Answer Search(const Index& /*index*/) const override { RefuseToSearch(); }

  [[nodiscard]] std::vector<LabelScore> Classify(const Index& index) const override {
    const NearestObjects nearest = CompareSignatures(index.objects(), Signature());
    std::vector<Ranking::Entry> entries;
    for (const auto& [similarity, object] : nearest.similarities)
      entries.push_back({object, std::exp(similarity)});
    return ScoreRanking(index, entries, LogOdds(weights_.ranking, nearest.Measure()), 0);
  }

  [[nodiscard]] std::shared_ptr<const Activity> Show() const override { return nullptr; }

  [[nodiscard]] std::vector<float> Signature() const {
    return PaperSignature(weights_.cortex, sheet_);
  }

 private:
  const PaperWeights& weights_;
  cv::Mat sheet_;  // The picture, and then the latest area.
};

class PaperIndex final : public Index {
 public:
  PaperIndex(std::shared_ptr<const Model> model, const PaperWeights& weights,
             IndexContents contents)
      : Index(std::move(contents)), model_(std::move(model)), weights_(weights) {}

  [[nodiscard]] const Model& model() const override { return *model_; }

  [[nodiscard]] std::unique_ptr<Analysis> Analyze(const cv::Mat& bgr,
                                                  const Query& query) const override {
    if (query.task != Query::Task::kClassify) RefuseToSearch();
    return std::make_unique<PaperAnalysis>(weights_, bgr);
  }

 private:
  std::shared_ptr<const Model> model_;
  const PaperWeights& weights_;  // The model's.
};

class PaperModel final : public Model {
 public:
  PaperModel(PaperWeights weights, std::string hash)
      : Model(std::move(hash)), weights_(std::move(weights)) {}

  [[nodiscard]] std::string preset() const override { return "paper"; }
  [[nodiscard]] bool can_search() const override { return false; }

  [[nodiscard]] ViewFeatures Describe(const CutOut& view) const override {
    PaperAnalysis analysis(weights_, view.bgr);
    RunAreas(analysis);
    ViewFeatures features;
    features.signature = analysis.Signature();
    return features;
  }

  [[nodiscard]] std::shared_ptr<const Index> MakeIndex(IndexContents contents) const override {
    return std::make_shared<const PaperIndex>(shared_from_this(), weights_, std::move(contents));
  }

 private:
  PaperWeights weights_;
};

}  // namespace

std::shared_ptr<const Model> MakePaperModel(PaperWeights weights, std::string hash) {
  return std::make_shared<const PaperModel>(std::move(weights), std::move(hash));
}

}  // namespace ventral
