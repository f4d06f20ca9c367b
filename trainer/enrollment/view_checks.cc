#include "trainer/enrollment/view_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/numeric/parallel_for.h"
#include "core/base/text.h"
#include "core/enrollment/segment/picture.h"
#include "core/recognition/glance.h"
#include "core/recognition/views/known_object.h"
#include "trainer/enrollment/probes.h"

namespace ventral {
namespace {

// Another side of the same object scores above this, and a piece of the room below it.
constexpr float kResemblance = 0.1F;
constexpr size_t kFolds = 4;  // Every fourth view is held out at once, and has its neighbors still.
constexpr size_t kFewestToCompare = 3;
constexpr double kMostDropped = 1.0 / 3;  // Of the views.
constexpr size_t kCheckedScenes = 4;

std::shared_ptr<const Index> IndexOf(const Model& model, const std::vector<std::string>& features,
                                     const auto& include) {
  std::vector<KnownView> views;
  for (size_t i = 0; i < features.size(); ++i) {
    if (include(i)) views.emplace_back(i, std::nullopt, features[i]);
  }
  return model.MakeIndex({{std::make_shared<const KnownObject>("", std::move(views))}});
}

void MarkDoubtful(const Model& model, const std::vector<std::string>& features,
                  std::vector<ChosenView>& views) {
  ParallelFor(std::min(kFolds, views.size()), [&](size_t fold) {
    const ProbeReader others =
        ReadWith(IndexOf(model, features, [&](size_t i) { return i % kFolds != fold; }));
    for (size_t i = fold; i < views.size(); i += kFolds) {
      const std::vector<LabelScore> scores = others(MakeProbe(views[i].cut_out, i));
      views[i].doubtful = scores.empty() || scores[0].score < kResemblance;
    }
  });
}

bool MayBeDropped(const ChosenView& view) {
  return view.doubtful && view.from_video && !view.vouched;
}

}  // namespace

void CheckAgainstEachOther(const Model& model, Enrollment& enrollment,
                           std::vector<std::string>& features) {
  std::vector<ChosenView>& views = enrollment.views;
  if (views.size() < kFewestToCompare) return;
  MarkDoubtful(model, features, views);
  if (const size_t count = std::ranges::count_if(views, MayBeDropped);
      count > 0 && count <= kMostDropped * views.size()) {
    for (ptrdiff_t i = std::ssize(views) - 1; i >= 0; --i) {
      if (MayBeDropped(views[i])) features.erase(features.begin() + i);
    }
    std::erase_if(views, MayBeDropped);
    enrollment.advice.push_back("Left out " + Counted(count, "view") +
                                " that the others do not recognize.");
  }
  std::vector<size_t> numbers;
  for (size_t i = 0; i < views.size(); ++i) {
    if (views[i].doubtful) numbers.push_back(i + 1);
  }
  if (numbers.empty()) return;
  enrollment.advice.push_back(
      fmt::format("The other views do not recognize number {}. Check that on the contact sheet; if "
                  "it is right, "
                  "add views from the sides in between.",
                  fmt::join(numbers, ", ")));
}

void CheckAgainstBackground(const Model& model, const std::vector<std::string>& features,
                            Enrollment& enrollment) {
  constexpr double kOnTheObject = 0.2;  // Of the smaller box.
  const auto index = IndexOf(model, features, [](size_t /*any*/) { return true; });
  for (const size_t i : SpreadIndices(enrollment.views.size(), kCheckedScenes)) {
    const ChosenView& view = enrollment.views[i];
    const cv::Rect own = view.scene.box;
    const auto is_elsewhere = [&](const Detection& found) {
      return (found.box & own).area() < kOnTheObject * std::min(found.box.area(), own.area());
    };
    if (std::ranges::none_of(Look(index, view.scene.bgr).detections, is_elsewhere)) continue;
    enrollment.advice.push_back(fmt::format(
        "The object is also found in the background of {}, frame {}. Unless a copy of it stands "
        "there, check the cut-outs, and give a box.",
        view.source.string(), view.frame));
    return;
  }
}

std::vector<LabelScore> CheckAgainstGallery(const Index& index, const std::string& label,
                                            Enrollment& enrollment) {
  std::vector<CutOut> views;
  for (const ChosenView& view : enrollment.views) views.push_back(view.cut_out);
  const auto probe = [&](const KnownObjects& objects, float least) {
    return ProbeAround(views, ReadWith(index.model().MakeIndex({objects})), least);
  };
  // Earlier views of the same object would win every probe, and hide the others.
  const std::optional<std::string> stored = index.Spell(label);
  KnownObjects own;
  KnownObjects others;
  for (const auto& object : index.objects())
    (object->label == stored ? own : others).push_back(object);
  if (!own.empty() && probe(own, kResemblance).empty()) {
    enrollment.advice.push_back("These views do not resemble the stored ones of \"" + label +
                                "\". If this is another object, give it another label.");
  }
  return others.empty() ? std::vector<LabelScore>() : probe(others, kDefaultThreshold);
}

}  // namespace ventral
