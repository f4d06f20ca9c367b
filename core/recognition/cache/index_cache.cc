#include "core/recognition/cache/index_cache.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/error.h"
#include "core/recognition/cache/segment_file.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

constexpr const char* kExtension = ".segment";
// A new file takes in each one that is less than this many times its size. More would make for
// fewer files to search, and more writing.
constexpr size_t kGrowth = 6;
constexpr size_t kRoomPerView = 128 << 10;  // Bytes: over twice what it takes.
constexpr double kLeastInUse = 0.85;        // Of a file's views. The others cost a search its time.

// The objects that are in one segment, or in none.
struct Group {
  const Segment* segment = nullptr;
  std::vector<size_t> objects;
  size_t views = 0;

  [[nodiscard]] bool MustBeRewritten() const {
    return segment == nullptr ? views >= IndexCache::kLooseViews
                              : segment->path.empty() || views < kLeastInUse * segment->views;
  }
};

// The smallest first.
std::vector<Group> GroupBySegment(const KnownObjects& objects) {
  std::vector<Group> groups;
  for (size_t i = 0; i < objects.size(); ++i) {
    const Segment* segment = objects[i]->segment.get();
    auto group = std::ranges::find(groups, segment, &Group::segment);
    if (group == groups.end()) group = groups.insert(group, {segment, {}});
    group->objects.push_back(i);
    group->views += objects[i]->views.size();
  }
  std::ranges::stable_sort(groups, {}, &Group::views);
  return groups;
}

// The objects for the next file, or none.
std::vector<size_t> ChooseToRewrite(const std::vector<Group>& groups) {
  size_t views = 0;
  for (const Group& group : groups) views += group.MustBeRewritten() ? group.views : 0;
  std::vector<size_t> chosen;
  for (const Group& group : groups) {
    if (!group.MustBeRewritten()) {
      if (views == 0 || (group.segment != nullptr && group.views >= kGrowth * views)) continue;
      views += group.views;
    }
    chosen.insert(chosen.end(), group.objects.begin(), group.objects.end());
  }
  std::ranges::sort(chosen);
  return chosen;
}

}  // namespace

IndexCache::IndexCache(const Model& model, IndexFolder folder)
    : model_(folder.path.empty() ? nullptr : dynamic_cast<const RealtimeModel*>(&model)),
      folder_(std::move(folder)) {
  if (model_ == nullptr) folder_.writable = false;
}

KnownObjects IndexCache::Read() {
  KnownObjects objects;
  if (model_ == nullptr) return objects;
  std::error_code absent;
  for (const auto& entry : std::filesystem::directory_iterator(folder_.path, absent)) {
    const std::filesystem::path& path = entry.path();
    if (path.extension() != kExtension) continue;
    known_files_.push_back(path);
    if (!path.filename().string().starts_with(SegmentFilePrefix(*model_))) continue;
    try {
      auto file = std::make_unique<const ArrayFile>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
      std::ranges::move(ReadSegment(*model_, std::move(file), path), std::back_inserter(objects));
    } catch (const Error&) {
      continue;  // Its objects are read from the gallery, and the file is removed as unused.
    }
  }
  std::ranges::stable_sort(objects, std::greater(),
                           [](const auto& object) { return object->segment->views; });
  return objects;
}

void IndexCache::Adopt(const KnownObjects& objects) {
  for (const Group& group : GroupBySegment(objects)) {
    if (group.segment != nullptr) known_files_.push_back(group.segment->path);
  }
}

void IndexCache::SetAside(KnownObjects& batch) {
  const std::vector<Group> groups = GroupBySegment(batch);
  if (!groups.empty() && groups[0].MustBeRewritten()) Rewrite(groups[0].objects, false, batch);
}

void IndexCache::Settle(KnownObjects& objects) {
  Rewrite(ChooseToRewrite(GroupBySegment(objects)), true, objects);
  if (!folder_.writable) return;
  for (const Group& group : GroupBySegment(objects)) {
    if (group.segment != nullptr) std::erase(known_files_, group.segment->path);
  }
  std::error_code ignored;
  for (const std::filesystem::path& unused : known_files_) std::filesystem::remove(unused, ignored);
}

void IndexCache::Rewrite(const std::vector<size_t>& numbers, bool publish,
                         KnownObjects& objects) try {
  if (numbers.empty() || !folder_.writable) return;
  KnownObjects chosen;
  size_t views = 0;
  for (const size_t number : numbers) {
    chosen.push_back(objects[number]);
    views += chosen.back()->views.size();
  }
  std::error_code ignored;  // Writing will tell.
  std::filesystem::create_directories(folder_.path.parent_path(), ignored);
  mkdir(folder_.path.c_str(), 0700);
  // A cache must not take the room that the gallery needs.
  if (std::filesystem::space(folder_.path, ignored).available < views * kRoomPerView) return;
  std::unique_ptr<const ArrayFile> file = WriteSegment(*model_, chosen, folder_.path);
  std::filesystem::path path;
  if (publish) {
    std::random_device random;
    path = folder_.path / (SegmentFilePrefix(*model_) + std::to_string(random()) + kExtension);
    file->Publish(path);
  }
  const KnownObjects filed = ReadSegment(*model_, std::move(file), path);
  for (size_t i = 0; i < numbers.size(); ++i) {
    auto object = std::make_shared<KnownObject>(*chosen[i]);
    object->views = filed[i]->views;
    object->segment = filed[i]->segment;
    object->first_number = filed[i]->first_number;
    objects[numbers[i]] = std::move(object);
  }
} catch (const Error&) {
  folder_.writable = false;  // A full or read-only disk only costs memory and time.
}

}  // namespace ventral
