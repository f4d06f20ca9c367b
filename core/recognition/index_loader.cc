#include "core/recognition/index_loader.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <optional>
#include <utility>

#include "core/base/error.h"
#include "core/recognition/cache/index_cache.h"
#include "core/recognition/views/colors.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

// Read from the gallery at a time, and held in memory until they are in a file.
constexpr size_t kBatchViews = 2 * IndexCache::kLooseViews;

bool HasViews(const KnownObject& known, const ObjectEntry& entry) {
  return known.stamp == entry.stamp &&
         std::ranges::equal(known.views, entry.views, {}, &KnownView::id, &ViewEntry::id);
}

std::optional<KnownView> ReadCachedView(Gallery& gallery, const Model& model,
                                        const ViewEntry& view) {
  const auto features = gallery.ReadFeatures(model.hash(), view.id);
  if (!features) return std::nullopt;
  try {
    return KnownView(view.id, view.turn_degrees, *features);
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::optional<CutOut> DecodeIfThere(const std::optional<StoredView>& stored) {
  return stored ? DecodeIfIntact(*stored) : std::nullopt;
}

void LoadGrayViews(Gallery& gallery, const Model& model, KnownObject& object) {
  for (const KnownView& view : object.views) {
    const std::optional<CutOut> cut_out = DecodeIfThere(gallery.ReadView(view.id));
    object.gray_views.push_back(
        cut_out ? model.Describe({WithoutColor(cut_out->bgr), cut_out->mask}) : view.features);
  }
}

// They are few, so their features are not cached.
void LoadCounterExamples(Gallery& gallery, const Model& model, const std::vector<int64_t>& ids,
                         KnownObject& object) {
  for (const int64_t id : ids) {
    const std::optional<CutOut> cut_out = DecodeIfThere(gallery.ReadCounterExample(id));
    if (!cut_out) continue;
    const bool colorless = IsColorless(ImagePyramid(cut_out->bgr));
    if (colorless && object.gray_views.empty()) LoadGrayViews(gallery, model, object);
    std::vector<const ViewFeatures*> views(object.views.size());
    for (size_t i = 0; i < views.size(); ++i)
      views[i] = colorless ? &object.gray_views[i] : &object.views[i].features;
    object.counter_examples.emplace_back(id, model.Describe(*cut_out), colorless, views);
  }
}

// Leaves out a view that is damaged, and one that was removed since it was listed: the next version
// will not list that.
KnownObject LoadKnownObject(Gallery& gallery, const Model& model, const ObjectEntry& entry,
                            std::vector<DamagedView>& damaged) {
  std::vector<std::optional<KnownView>> views;
  std::vector<std::optional<StoredView>> uncached;
  for (const ViewEntry& view : entry.views) {
    views.push_back(ReadCachedView(gallery, model, view));
    uncached.push_back(views.back() ? std::nullopt : gallery.ReadView(view.id));
  }
  std::vector<std::string> computed(views.size());
  if (std::ranges::count(uncached, std::optional<StoredView>()) < std::ssize(uncached)) {
    tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
      if (!uncached[i]) return;
      try {
        computed[i] = DescribeView(model, DecodeView(*uncached[i]));
      } catch (const Error& error) {
        if (error.code() == Error::Code::kDataLoss) return;
        throw;
      }
      views[i].emplace(entry.views[i].id, entry.views[i].turn_degrees, computed[i]);
    });
  }

  std::vector<KnownView> known;
  std::map<int64_t, std::string> to_cache;
  for (size_t i = 0; i < views.size(); ++i) {
    if (uncached[i] && !views[i]) damaged.push_back({entry.label, entry.views[i].id});
    if (views[i]) known.push_back(std::move(*views[i]));
    if (!computed[i].empty()) to_cache[entry.views[i].id] = std::move(computed[i]);
  }
  try {
    if (!to_cache.empty()) gallery.CacheFeatures(model.hash(), to_cache);
  } catch (const Error& error) {
    // A full or read-only disk only makes the next start slower.
    if (error.code() == Error::Code::kDataLoss) throw;
  }
  KnownObject object(entry.label, std::move(known));
  object.stamp = entry.stamp;
  return object;
}

// An object with the entry's views gets all else that the entry says.
std::shared_ptr<const KnownObject> BringUpToDate(Gallery& gallery, const Model& model,
                                                 const ObjectEntry& entry,
                                                 const std::shared_ptr<const KnownObject>& known) {
  const bool same_counter_examples =
      !model.can_search() ||
      std::ranges::equal(known->counter_examples, entry.counter_examples, {}, &CounterExample::id);
  if (known->label == entry.label && known->properties == entry.properties && same_counter_examples)
    return known;
  auto object = std::make_shared<KnownObject>(*known);
  object->label = entry.label;
  object->properties = entry.properties;
  if (same_counter_examples) return object;
  object->counter_examples.clear();
  LoadCounterExamples(gallery, model, entry.counter_examples, *object);
  return object;
}

KnownObjects LoadBatch(Gallery& gallery, const Model& model,
                       const std::vector<const ObjectEntry*>& entries,
                       std::vector<DamagedView>& all_damaged) {
  KnownObjects objects(entries.size());
  std::vector<std::vector<DamagedView>> damaged(entries.size());
  std::atomic<size_t> next = 0;
  const auto load = [&] {
    for (size_t i = next++; i < entries.size(); i = next++) {
      objects[i] = std::make_shared<const KnownObject>(
          LoadKnownObject(gallery, model, *entries[i], damaged[i]));
    }
  };
  // One parses while the other reads. Neither is oneTBB's, whose threads frames need if the store
  // hangs.
  std::future<void> helper = std::async(std::launch::async, load);
  load();
  helper.get();
  for (const auto& some : damaged) all_damaged.insert(all_damaged.end(), some.begin(), some.end());
  std::erase_if(objects, [](const auto& object) { return object->views.empty(); });
  return objects;
}

}  // namespace

std::shared_ptr<const Index> LoadIndex(Gallery& gallery, const std::shared_ptr<const Model>& model,
                                       const Index* previous) {
  IndexCache cache(*model, gallery.index_folder());
  const bool continues = previous != nullptr && previous->model().hash() == model->hash();
  if (continues) cache.Adopt(previous->objects());
  std::multimap<int64_t, std::shared_ptr<const KnownObject>> known;  // By their first views.
  for (const auto& object : continues ? previous->objects() : cache.Read())
    known.emplace(object->views[0].id, object);

  const Catalog catalog = gallery.List();
  IndexContents contents{KnownObjects(catalog.objects.size()), catalog.version};
  std::vector<const ObjectEntry*> batch;
  size_t batch_views = 0;
  const auto load_batch = [&] {
    KnownObjects loaded = LoadBatch(gallery, *model, batch, contents.damaged_views);
    cache.SetAside(loaded);
    for (auto& object : loaded) {
      const ObjectEntry* entry = *std::ranges::find(batch, object->label, &ObjectEntry::label);
      contents.objects[entry - catalog.objects.data()] = std::move(object);
    }
    batch.clear();
    batch_views = 0;
  };
  for (size_t i = 0; i < catalog.objects.size(); ++i) {
    const ObjectEntry& entry = catalog.objects[i];
    const auto [first, end] = known.equal_range(entry.views[0].id);
    const auto same =
        std::find_if(first, end, [&](const auto& pair) { return HasViews(*pair.second, entry); });
    if (same != end) {
      contents.objects[i] = std::move(known.extract(same).mapped());
      continue;
    }
    batch.push_back(&entry);
    batch_views += entry.views.size();
    if (batch_views >= kBatchViews) load_batch();
  }
  load_batch();
  for (size_t i = 0; i < catalog.objects.size(); ++i) {
    std::shared_ptr<const KnownObject>& object = contents.objects[i];
    if (object) object = BringUpToDate(gallery, *model, catalog.objects[i], object);
  }
  std::erase(contents.objects, nullptr);
  cache.Settle(contents.objects);
  return model->MakeIndex(std::move(contents));
}

}  // namespace ventral
