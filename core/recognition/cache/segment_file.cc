#include "core/recognition/cache/segment_file.h"

#include <set>

#include "core/base/error.h"
#include "core/recognition/presets/realtime_model.h"
#include "core/recognition/views/known_object.h"

namespace ventral {
namespace {

constexpr int kLayoutVersion = 3;  // Raise it with any change here, or to how cells are filed.
constexpr uint64_t kBytesBetweenReleases = 32 << 20;  // Bounds the memory of a merge.
constexpr size_t kViewsBetweenReleases = size_t{400} * kBlockCells;

struct ObjectRecord {
  int64_t stamp;
  uint64_t views;
};

struct ViewRecord {
  int64_t id;
  float turn_degrees;  // NaN for none.
  float chance, width, height;
};

// Calls visit(get), where get(features) is one of a view's arrays.
void ForEachKindOfArray(const auto& visit) {
  visit([](auto& view) -> auto& { return view.silhouette.hull; });
  visit([](auto& view) -> auto& { return view.silhouette.outline; });
  visit([](auto& view) -> auto& { return view.coarse; });
  visit([](auto& view) -> auto& { return view.gray; });
  visit([](auto& view) -> auto& { return view.fine; });
  visit([](auto& view) -> auto& { return view.it; });
  visit([](auto& view) -> auto& { return view.it_tails; });
}

void RequireSound(bool sound) {
  if (!sound) throw Error(Error::Code::kDataLoss, "a file of the index is damaged");
}

// Reads a file's arrays in their order.
class ArrayReader {
 public:
  explicit ArrayReader(const ArrayFile& file) : file_(file) {}

  template <typename T>
  SharedArray<T> Next() {
    return file_.Array<T>(next_++);
  }

  [[nodiscard]] size_t next() const { return next_; }

  // Each view's count, and then all their items.
  template <typename Get>
  void Distribute(const Get& get, std::vector<KnownView>& views) {
    using Array = std::remove_cvref_t<decltype(get(views[0].features))>;
    const SharedArray counts = Next<uint32_t>();
    const SharedArray items = Next<typename Array::value_type>();
    RequireSound(counts.size() == views.size());
    for (size_t i = 0, first = 0; i < views.size(); first += counts[i++]) {
      RequireSound(counts[i] > 0 && first + counts[i] <= items.size());
      Assign(items.Part(first, counts[i]), get(views[i].features));
    }
  }

 private:
  template <typename T>
  static void Assign(SharedArray<T> from, SharedArray<T>& to) {
    to = std::move(from);
  }

  template <typename T>
  static void Assign(const SharedArray<T>& from, std::vector<T>& to) {
    to.assign(from.begin(), from.end());
  }

  const ArrayFile& file_;
  size_t next_ = 0;
};

std::vector<KnownView> ReadViews(ArrayReader& reader) {
  std::vector<KnownView> views;
  for (const ViewRecord& record : reader.Next<ViewRecord>()) {
    ViewFeatures features;
    features.chance = record.chance;
    features.silhouette.width = record.width;
    features.silhouette.height = record.height;
    views.emplace_back(
        record.id,
        std::isnan(record.turn_degrees) ? std::nullopt : std::optional(record.turn_degrees),
        std::move(features));
  }
  ForEachKindOfArray([&](const auto& get) { reader.Distribute(get, views); });
  for (const KnownView& view : views)
    RequireSound(view.features.it.size() == view.features.it_tails.size());
  return views;
}

}  // namespace

std::string SegmentFilePrefix(const RealtimeModel& model) {
  return model.hash().substr(0, 16) + "-" + std::to_string(kFeaturesVersion) + "-" +
         std::to_string(kLayoutVersion) + "-";
}

std::unique_ptr<const ArrayFile> WriteSegment(const RealtimeModel& model,
                                              const KnownObjects& objects,
                                              const std::filesystem::path& folder) {
  std::vector<ObjectRecord> object_records;
  std::vector<ViewRecord> view_records;
  std::vector<const ViewFeatures*> views;
  std::set<const ArrayFile*> sources;
  for (const auto& object : objects) {
    object_records.push_back({object->stamp, object->views.size()});
    if (object->segment) sources.insert(object->segment->file.get());
    for (const auto& [id, turn_degrees, features] : object->views) {
      view_records.push_back({id, turn_degrees.value_or(NAN), features.chance,
                              features.silhouette.width, features.silhouette.height});
      views.push_back(&features);
    }
  }

  ArrayFileWriter writer(folder);
  uint64_t released = 0;
  const auto release = [&] {
    released = writer.size();
    for (const ArrayFile* source : sources) source->Release();
  };
  const auto append = [&](auto items) {
    writer.Append(items);
    if (writer.size() >= released + kBytesBetweenReleases) release();
  };
  writer.Add<ObjectRecord>(object_records);
  writer.Add<ViewRecord>(view_records);
  ForEachKindOfArray([&](const auto& get) {
    std::vector<uint32_t> counts(views.size());
    for (size_t i = 0; i < views.size(); ++i) counts[i] = get(*views[i]).size();
    writer.Add<uint32_t>(counts);
    writer.StartArray();
    for (const ViewFeatures* view : views) append(std::span(get(*view).data(), get(*view).size()));
  });
  for (const Table kind : kTables) {
    writer.StartArray();
    const CellTable table = FileCells(model, objects, kind, append);
    writer.Add<CellTable::Node>(table.nodes);
    writer.Add<CellBlock>(table.centers);
    writer.Add<Origin>(table.origins);
  }
  // A few at a time, since that reads each view's cells once more.
  writer.StartArray();
  for (size_t first = 0; first < views.size(); first += kViewsBetweenReleases) {
    writer.Append<CellBlock>(model.gists().File(
        std::span(views).subspan(first, std::min(kViewsBetweenReleases, views.size() - first))));
    release();
  }
  return writer.Finish();
}

KnownObjects ReadSegment(const RealtimeModel& model, std::unique_ptr<const ArrayFile> file,
                         std::filesystem::path path) {
  ArrayReader reader(*file);
  const SharedArray records = reader.Next<ObjectRecord>();
  std::vector<KnownView> views = ReadViews(reader);
  file->ExpectFewReadsBefore(reader.next());
  const auto segment =
      std::make_shared<Segment>(Segment{{}, {}, views.size(), std::move(file), std::move(path)});
  for (CellTable& table : segment->tables) {
    table.blocks = reader.Next<SmallBlock>();
    table.nodes = reader.Next<CellTable::Node>();
    table.centers = reader.Next<CellBlock>();
    table.origins = reader.Next<Origin>();
    RequireSound(IsSound(table, std::ssize(model.weights().words), views.size()));
    segment->file->Release();
  }
  segment->gists = reader.Next<CellBlock>();
  RequireSound(segment->gists.size() == (views.size() + kBlockCells - 1) / kBlockCells);

  KnownObjects objects;
  size_t first = 0;
  for (const ObjectRecord& record : records) {
    RequireSound(record.views > 0 && record.views <= views.size() - first);
    const auto own = std::move_iterator(views.begin() + first);
    auto object = std::make_shared<KnownObject>("", std::vector(own, own + record.views));
    object->stamp = record.stamp;
    object->segment = segment;
    object->first_number = first;
    objects.push_back(std::move(object));
    first += record.views;
  }
  return objects;
}

}  // namespace ventral
