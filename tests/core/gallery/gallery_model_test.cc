#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <map>

#include "core/base/error.h"
#include "core/gallery/gallery.h"
#include "tests/core/gallery/additions.h"
#include "tests/core/gallery/stores.h"

namespace ventral::testing {
namespace {

using Failure = std::optional<Error::Code>;
using ViewIds = std::map<std::string, std::vector<int64_t>>;

// What a gallery should do, in the plainest terms.
struct GalleryModel {
  Failure Add(const std::string& label, size_t count, const std::string& key) {
    if (keys.contains(key)) return keys[key] == label ? Failure() : Error::Code::kAlreadyExists;
    const size_t held = objects.contains(label) ? objects[label].size() : 0;
    if (held + count > kMaxViewsPerObject) return Error::Code::kResourceExhausted;
    while (count-- > 0) objects[label].push_back(++last_id);
    if (!key.empty()) keys[key] = label;
    return Changed();
  }

  Failure Rename(const std::string& label, const std::string& new_label) {
    if (!objects.contains(label)) return Error::Code::kNotFound;
    if (label != new_label && objects.contains(new_label)) return Error::Code::kAlreadyExists;
    const std::vector<int64_t> views = objects.extract(label).mapped();
    objects[new_label] = views;
    return Forget(label);
  }

  Failure Remove(const std::string& label) {
    return objects.erase(label) > 0 ? Forget(label) : Error::Code::kNotFound;
  }

  Failure RemoveView(const std::string& label, int64_t id) {
    if (!objects.contains(label) || std::erase(objects[label], id) == 0) {
      return Error::Code::kNotFound;
    }
    if (objects[label].empty()) objects.erase(label);
    return Forget(label);
  }

  Failure Forget(const std::string& label) {
    std::erase_if(keys, [&](const auto& entry) { return entry.second == label; });
    return Changed();
  }

  Failure Changed() {
    ++version;
    return std::nullopt;
  }

  ViewIds objects;
  std::map<std::string, std::string> keys;
  int64_t last_id = 0;
  uint64_t version = 0;
};

Failure FailureOf(const std::function<void()>& operation) {
  try {
    operation();
    return std::nullopt;
  } catch (const Error& error) {
    return error.code();
  }
}

// Picks one operation, and says whether the gallery and the model answered it alike.
bool ApplyToBoth(Gallery& gallery, GalleryModel& model) {
  const auto labels = rc::gen::element<std::string>("a", "A", "杯子");
  const std::string label = *labels;
  switch (*rc::gen::element(0, 0, 1, 2, 3)) {
    case 0: {
      const int count = *rc::gen::element(1, 2, 72, 145);
      const std::string key = *rc::gen::element<std::string>("", "", "k1", "k2");
      return FailureOf([&] { gallery.Add(AdditionOf(label, count, key)); }) ==
             model.Add(label, count, key);
    }
    case 1: {
      const std::string other = *labels;
      return FailureOf([&] { gallery.Rename(label, other); }) == model.Rename(label, other);
    }
    case 2: {
      const int64_t id = model.last_id - *rc::gen::element(0, 1, 2);
      return FailureOf([&] { gallery.RemoveView(label, id); }) == model.RemoveView(label, id);
    }
    default:
      return FailureOf([&] { gallery.Remove(label); }) == model.Remove(label);
  }
}

using GalleryProperty = StoreTest;
INSTANTIATE_TEST_SUITE_P(, GalleryProperty, StoreTest::Stores(),
                         [](const auto& info) { return info.param; });

TEST_P(GalleryProperty, RandomOperationsAgreeWithAnInMemoryModel) {
  EXPECT_TRUE(rc::check([this] {
    const auto gallery = OpenGallery(NewLocation());
    GalleryModel model;
    for (int steps = *rc::gen::inRange(1, 30); steps > 0; --steps) {
      const bool same_answer = ApplyToBoth(*gallery, model);
      RC_ASSERT(same_answer);
      const Catalog catalog = gallery->List();
      ViewIds listed;
      for (const ObjectEntry& object : catalog.objects) {
        std::vector<int64_t>& ids = listed[object.label];
        for (const ViewEntry& view : object.views) ids.push_back(view.id);
      }
      RC_ASSERT(listed == model.objects);
      RC_ASSERT(catalog.version == model.version);
    }
  }));
}

}  // namespace
}  // namespace ventral::testing
