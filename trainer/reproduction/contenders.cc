#include "trainer/reproduction/contenders.h"

#include <tbb/parallel_for_each.h>

#include <mutex>
#include <opencv2/imgproc.hpp>

#include "core/cortex/kernels/matrix_product.h"
#include "core/media/image.h"
#include "core/recognition/glance.h"
#include "core/recognition/views/colors.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

// Maps each label's value on all cores.
auto MapLabels(const auto& by_label, const auto& change) {
  std::map<std::string, decltype(change(by_label.begin()->second))> changed;
  for (const auto& entry : by_label) changed[entry.first];
  tbb::parallel_for_each(changed,
                         [&](auto& entry) { entry.second = change(by_label.at(entry.first)); });
  return changed;
}

cv::Mat InColor(const cv::Mat& bgr, Color color) {
  return color == Color::kKept ? bgr : WithoutColor(bgr);
}

// One row a picture.
cv::Mat_<float> DescribePlainly(Baseline baseline,
                                const std::vector<std::filesystem::path>& files) {
  constexpr int kBins = 12;
  cv::Mat_<float> rows;
  for (const std::filesystem::path& file : files) {
    const cv::Mat_<cv::Vec3b> bgr = ReadImage(file).bgr;
    cv::Mat_<float> row(1, kBins * kBins * kBins, 0.0F);
    if (baseline == Baseline::kPixels) {
      cv::Mat small;
      cv::resize(bgr, small, {32, 32}, 0, 0, cv::INTER_AREA);
      small.reshape(1, 1).convertTo(row, CV_32F, 1.0 / 255);
    } else {
      for (const cv::Vec3b& pixel : bgr) {
        row((pixel[0] * kBins / 256 * kBins + pixel[1] * kBins / 256) * kBins +
            pixel[2] * kBins / 256)++;
      }
      cv::sqrt(row / bgr.total(), row);
    }
    rows.push_back(row);
  }
  return rows;
}

}  // namespace

double Accuracy(const MarksByLabel& marks, std::span<const std::string> except) {
  Marks sum;
  for (const auto& [label, own] : marks) {
    if (std::ranges::count(except, label) == 0)
      sum = {sum.right + own.right, sum.tested + own.tested};
  }
  return 1.0 * sum.right / sum.tested;
}

ViewsByLabel CutOutAll(const PicturesByLabel& pictures) {
  InputsByLabel inputs;
  for (const auto& [label, files] : pictures) {
    for (const std::filesystem::path& file : files) inputs[label].push_back({file, std::nullopt});
  }
  return CutOutInputs(inputs);
}

ViewsByLabel CutOutInputs(const InputsByLabel& inputs) {
  return MapLabels(inputs, [](const std::vector<EnrollmentInput>& own) {
    std::vector<CutOut> views;
    for (const ChosenView& view : CutOutViews(own).views) views.push_back(view.cut_out);
    return views;
  });
}

ViewsByLabel ReadWhole(const PicturesByLabel& pictures) {
  return MapLabels(pictures, [](const std::vector<std::filesystem::path>& files) {
    std::vector<CutOut> views;
    for (const std::filesystem::path& file : files) {
      const cv::Mat bgr = ReadImage(file).bgr;
      views.push_back({bgr, cv::Mat(bgr.size(), CV_8U, 255)});
    }
    return views;
  });
}

std::shared_ptr<const Index> IndexViews(const std::shared_ptr<const Model>& model,
                                        const ViewsByLabel& views, Color color) {
  auto described = MapLabels(views, [&](const std::vector<CutOut>& cut_outs) {
    std::vector<KnownView> known;
    known.reserve(cut_outs.size());
    for (const auto& [bgr, mask] : cut_outs) {
      known.emplace_back(known.size(), std::nullopt, model->Describe({InColor(bgr, color), mask}));
    }
    return known;
  });
  KnownObjects objects;
  for (auto& [label, known] : described)
    objects.push_back(std::make_shared<const KnownObject>(label, std::move(known)));
  return model->MakeIndex({objects});
}

std::vector<MarksByLabel> MarkModel(std::span<const std::shared_ptr<const Index>> indexes,
                                    std::span<const Split> splits, Color color) {
  // Most pictures are in several splits, and go through the areas only once.
  std::map<std::filesystem::path, std::vector<std::pair<size_t, std::string>>> tests;
  for (size_t s = 0; s < splits.size(); ++s) {
    for (const auto& [label, files] : splits[s].tested) {
      for (const std::filesystem::path& file : files) tests[file].emplace_back(s, label);
    }
  }
  Query query;
  query.task = Query::Task::kClassify;
  std::vector<MarksByLabel> marks(splits.size());
  std::mutex mutex;
  tbb::parallel_for_each(tests, [&](const auto& test) {
    Glance glance(indexes[0], InColor(ReadImage(test.first).bgr, color), query);
    RunAreas(glance.analysis());
    for (const auto& [s, label] : test.second) {
      const bool right = glance.Conclude(*indexes[s]).ranking.at(0).label == label;
      const std::scoped_lock lock(mutex);
      marks[s][label].right += right ? 1 : 0;
      ++marks[s][label].tested;
    }
  });
  return marks;
}

MarksByLabel MarkBaseline(Baseline baseline, const Split& split) {
  cv::Mat_<float> stored;
  std::vector<std::string> labels;
  for (const auto& [label, files] : split.enrolled) {
    stored.push_back(DescribePlainly(baseline, files));
    labels.resize(stored.rows, label);
  }
  cv::Mat_<float> squares;
  cv::reduce(stored.mul(stored), squares, 1, cv::REDUCE_SUM);
  const auto describe = [&](const auto& files) { return DescribePlainly(baseline, files); };
  MarksByLabel marks;
  for (const auto& [label, asked] : MapLabels(split.tested, describe)) {
    cv::Mat_<float> dots(asked.rows, stored.rows);
    MultiplyMatrices(asked[0], false, stored[0], true, dots[0], asked.rows, stored.rows,
                     stored.cols);
    for (int i = 0; i < asked.rows; ++i) {
      cv::Point nearest;
      cv::minMaxLoc(squares.t() - 2 * dots.row(i), nullptr, nullptr, &nearest);
      marks[label].right += labels[nearest.x] == label ? 1 : 0;
    }
    marks[label].tested = asked.rows;
  }
  return marks;
}

}  // namespace ventral
