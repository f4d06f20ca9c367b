#include "core/gallery/sql/sql_gallery.h"

#include <functional>
#include <mutex>
#include <utility>

#include "core/base/error.h"
#include "core/gallery/label.h"
#include "core/gallery/sql/corrections.h"
#include "core/gallery/sql/view_history.h"

namespace ventral {
namespace {

using sql::Blob;
using sql::Row;
using sql::Transaction;
using enum sql::Database::Intent;

class SqlGallery final : public Gallery {
 public:
  SqlGallery(GalleryTables tables, GalleryAccess access)
      : access_(access),
        has_corrections_(tables.format >= 4),
        index_folder_(std::move(tables.index_folder)),
        database_(std::move(tables.database)) {}

  [[nodiscard]] IndexFolder index_folder() const override {
    return {index_folder_, access_ == GalleryAccess::kReadWrite};
  }

  uint64_t Version() override {
    const std::scoped_lock lock(mutex_);
    return ReadVersion();
  }

  Catalog List() override {
    const std::scoped_lock lock(mutex_);
    const Transaction snapshot(*database_, kRead);
    Catalog catalog{ReadVersion(), {}};
    std::vector<int64_t> ids;
    for (Row& row : database_->Query("SELECT label, views.id, turn_degrees, object_id FROM "
                                     "ventral.objects JOIN ventral.views "
                                     "ON object_id = objects.id ORDER BY label, views.id",
                                     {})) {
      if (catalog.objects.empty() || catalog.objects.back().label != row.Bytes(0)) {
        catalog.objects.push_back({row.Bytes(0), {}});
        ids.push_back(row.Integer(3));
      }
      catalog.objects.back().views.push_back({row.Integer(1), row.Real(2)});
    }
    std::map<int64_t, ObjectEntry*> entries;
    for (size_t i = 0; i < ids.size(); ++i) entries[ids[i]] = &catalog.objects[i];
    if (has_corrections_) ReadCorrections(*database_, entries);
    return catalog;
  }

  ObjectEntry Find(const std::string& label) override {
    const std::scoped_lock lock(mutex_);
    const Transaction snapshot(*database_, kRead);
    const Object object = RequireObject(label);
    ObjectEntry entry{object.label, ListViews(object.id)};
    if (has_corrections_) ReadCorrections(*database_, {{object.id, &entry}});
    return entry;
  }

  std::optional<StoredView> ReadView(int64_t view_id) override {
    const std::scoped_lock lock(mutex_);
    auto rows = database_->Query(
        "SELECT pixels_jpeg, mask_png, turn_degrees FROM ventral.views WHERE id = $1", {view_id});
    if (rows.empty()) return std::nullopt;
    return StoredView{rows[0].Bytes(0), rows[0].Bytes(1), rows[0].Real(2)};
  }

  std::optional<StoredView> ReadCounterExample(int64_t id) override {
    const std::scoped_lock lock(mutex_);
    auto rows = database_->Query(
        "SELECT pixels_jpeg, mask_png FROM ventral.counter_examples WHERE id = $1", {id});
    if (rows.empty()) return std::nullopt;
    return StoredView{rows[0].Bytes(0), rows[0].Bytes(1), std::nullopt};
  }

  std::map<int64_t, ViewHistory> ReadHistory(const std::string& label) override {
    const std::scoped_lock lock(mutex_);
    const Transaction snapshot(*database_, kRead);
    return ReadViewHistories(*database_, RequireObject(label).id);
  }

  std::optional<Receipt> FindReceipt(const Addition& addition) override {
    const std::scoped_lock lock(mutex_);
    return ReadReceipt(addition);
  }

  Receipt Add(const Addition& addition) override {
    ValidateLabel(addition.label);
    if (addition.views.empty()) throw Error(Error::Code::kInvalidArgument, "there is no view");
    const std::scoped_lock lock(mutex_);
    const Transaction transaction(*database_, kWrite);
    if (const auto earlier = ReadReceipt(addition)) return *earlier;

    const std::string label = LabelFor(addition);
    database_->Run("INSERT INTO ventral.objects (label) VALUES ($1) ON CONFLICT DO NOTHING",
                   {label});
    const int64_t object = RequireObject(label).id;
    const size_t held = ListViews(object).size();
    std::vector<const NewView*> fresh;
    for (const NewView& view : addition.views) {
      if (!HasView(object, view.stored)) fresh.push_back(&view);
    }
    CheckRoomForViews(addition.label, held, fresh.size());
    if (!fresh.empty())
      database_->Run("UPDATE ventral.objects SET stamp = $1 WHERE id = $2", {NewStamp(), object});
    bool changed = ChangeProperties(*database_, object, {addition.properties}) || !fresh.empty();
    for (const StoredView& other : addition.counter_examples)
      changed |= InsertCounterExample(*database_, object, other).is_new;
    const uint64_t version = changed ? RaiseVersion() : ReadVersion();
    for (const NewView* view : fresh) {
      const int number = view->number > 0 ? view->number : view - addition.views.data() + 1;
      WriteViewHistory(*database_, InsertView(object, *view, addition.model_hash),
                       {view->source, version, number});
    }

    const Receipt receipt{.views_added = static_cast<int>(fresh.size()),
                          .views_total = static_cast<int>(held + fresh.size()),
                          .version = version,
                          .repeated = !changed};
    if (!addition.key.empty()) {
      database_->Run(
          "INSERT INTO ventral.receipts VALUES ($1, $2, $3, $4, $5, $6)",
          {addition.key, label, int64_t{receipt.views_added}, int64_t{receipt.views_total},
           static_cast<int64_t>(receipt.version), addition.input_digest});
    }
    database_->Commit();
    return receipt;
  }

  uint64_t Rename(const std::string& label, const std::string& new_label) override {
    const std::string normal = NormalizeLabel(new_label);
    return Change(label, [&](int64_t object) {
      if (const auto taken = FindObject(normal); taken && taken->id != object) {
        throw Error(Error::Code::kAlreadyExists, "the label \"" + new_label + "\" is taken");
      }
      database_->Run("UPDATE ventral.objects SET label = $1 WHERE id = $2", {normal, object});
    });
  }

  uint64_t Remove(const std::string& label) override {
    return Change(label, [&](int64_t object) { DeleteObject(object); });
  }

  uint64_t RemoveViews(const std::string& label, const std::vector<int64_t>& view_ids) override {
    return Change(label, [&](int64_t object) {
      DeleteViews(object, label, {view_ids.begin(), view_ids.end()});
    });
  }

  Removal Undo(const std::string& label, std::optional<uint64_t> enrollment,
               const std::vector<int>& numbers) override {
    Removal removal;
    removal.version = Change(label, [&](int64_t object) {
      const std::set<int64_t> ids = Concerning('"' + label + '"', [&] {
        return ViewsOfEnrollment(ReadViewHistories(*database_, object), enrollment, numbers);
      });
      removal.views_removed = std::ssize(ids);
      removal.views_left = DeleteViews(object, label, ids);
    });
    return removal;
  }

  uint64_t Update(const std::string& label, const PropertyChange& change) override {
    return Amend(label, [&](const Object& object) {
      return ChangeProperties(*database_, object.id, change);
    });
  }

  CounterExampleReceipt AddCounterExample(const std::string& label,
                                          const StoredView& view) override {
    InsertedRow row{};
    const uint64_t version = Amend(label, [&](const Object& object) {
      row = InsertCounterExample(*database_, object.id, view);
      return row.is_new;
    });
    return {row.id, version};
  }

  uint64_t RemoveCounterExample(const std::string& label, int64_t id) override {
    return Amend(label, [&](const Object& object) {
      if (database_->Run("DELETE FROM ventral.counter_examples WHERE id = $1 AND object_id = $2 "
                         "RETURNING id",
                         {id, object.id})) {
        return true;
      }
      throw Error(Error::Code::kNotFound,
                  "\"" + label + "\" has no counter-example " + std::to_string(id));
    });
  }

  std::optional<std::string> ReadFeatures(const std::string& model_hash, int64_t view_id) override {
    const std::scoped_lock lock(mutex_);
    auto rows =
        database_->Query("SELECT data FROM ventral.features WHERE view_id = $1 AND model_hash = $2",
                         {view_id, model_hash});
    if (rows.empty()) return std::nullopt;
    return std::move(rows[0].Bytes(0));
  }

  void CacheFeatures(const std::string& model_hash,
                     const std::map<int64_t, std::string>& features_by_view) override {
    if (access_ == GalleryAccess::kReadOnly) return;
    const std::scoped_lock lock(mutex_);
    const Transaction transaction(*database_, kWrite);
    for (const auto& [id, features] : features_by_view) InsertFeatures(id, model_hash, features);
    database_->Commit();
  }

 private:
  struct Object {
    int64_t id;
    std::string label;  // As it is stored.
  };

  // `edit` returns whether it changed anything. This returns the version after it.
  uint64_t Amend(const std::string& label, const std::function<bool(const Object&)>& edit) {
    const std::scoped_lock lock(mutex_);
    const Transaction transaction(*database_, kWrite);
    const uint64_t version = edit(RequireObject(label)) ? RaiseVersion() : ReadVersion();
    database_->Commit();
    return version;
  }

  // The same for a change to its label or views.
  uint64_t Change(const std::string& label, const std::function<void(int64_t object)>& edit) {
    return Amend(label, [&](const Object& object) {
      edit(object.id);
      // They would vouch for views that are no longer there.
      database_->Run("DELETE FROM ventral.receipts WHERE label = $1", {object.label});
      return true;
    });
  }

  // The rest expect the mutex to be held.

  uint64_t ReadVersion() { return database_->Run("SELECT version FROM ventral.gallery").value(); }

  uint64_t RaiseVersion() {
    return database_->Run("UPDATE ventral.gallery SET version = version + 1 RETURNING version")
        .value();
  }

  std::optional<Object> FindVerbatim(const std::string& label) {
    const auto id = database_->Run("SELECT id FROM ventral.objects WHERE label = $1", {label});
    return id ? std::optional(Object{*id, label}) : std::nullopt;
  }

  std::optional<Object> FindObject(const std::string& label) {
    ValidateLabel(label);
    if (auto object = FindVerbatim(label)) return object;
    std::vector<std::string> labels;
    for (Row& row : database_->Query("SELECT label FROM ventral.objects", {}))
      labels.push_back(std::move(row.Bytes(0)));
    const std::optional<std::string> match = MatchLabel(label, labels);
    return match ? FindVerbatim(*match) : std::nullopt;
  }

  std::string LabelFor(const Addition& addition) {
    if (addition.verbatim) return addition.label;
    const std::optional<Object> object = FindObject(addition.label);
    return object ? object->label : NormalizeLabel(addition.label);
  }

  Object RequireObject(const std::string& label) {
    if (const auto object = FindObject(label)) return *object;
    throw Error(Error::Code::kNotFound, "no object has the label \"" + label + "\"");
  }

  void DeleteObject(int64_t object) {
    database_->Run("DELETE FROM ventral.objects WHERE id = $1", {object});
  }

  // Returns how many are left.
  int DeleteViews(int64_t object, const std::string& label, const std::set<int64_t>& ids) {
    for (const int64_t id : ids) {
      if (!database_->Run("DELETE FROM ventral.views WHERE id = $1 AND object_id = $2 RETURNING id",
                          {id, object}))
        throw Error(Error::Code::kNotFound, "\"" + label + "\" has no view " + std::to_string(id));
    }
    const int left = std::ssize(ListViews(object));
    if (left == 0) DeleteObject(object);
    return left;
  }

  std::vector<ViewEntry> ListViews(int64_t object) {
    std::vector<ViewEntry> views;
    for (const Row& row : database_->Query(
             "SELECT id, turn_degrees FROM ventral.views WHERE object_id = $1 ORDER BY id",
             {object})) {
      views.push_back({row.Integer(0), row.Real(1)});
    }
    return views;
  }

  bool HasView(int64_t object, const StoredView& view) {
    return database_
        ->Run(
            "SELECT 1 FROM ventral.views WHERE object_id = $1 AND pixels_jpeg = $2 AND mask_png = "
            "$3",
            {object, Blob{view.pixels_jpeg}, Blob{view.mask_png}})
        .has_value();
  }

  int64_t InsertView(int64_t object, const NewView& view, const std::string& model_hash) {
    const auto id = database_->Run(
        "INSERT INTO ventral.views (object_id, turn_degrees, pixels_jpeg, mask_png) VALUES ($1, "
        "$2, $3, "
        "$4) RETURNING id",
        {object, view.stored.turn_degrees, Blob{view.stored.pixels_jpeg},
         Blob{view.stored.mask_png}});
    if (!view.features.empty()) InsertFeatures(id.value(), model_hash, view.features);
    return id.value();
  }

  // Does nothing for a view that was removed while its features were computed.
  void InsertFeatures(int64_t view_id, const std::string& model_hash, const std::string& features) {
    database_->Run(
        "INSERT INTO ventral.features SELECT id, $1, $2 FROM ventral.views WHERE id = $3 ON "
        "CONFLICT (view_id, "
        "model_hash) DO UPDATE SET data = excluded.data",
        {model_hash, Blob{features}, view_id});
  }

  std::optional<Receipt> ReadReceipt(const Addition& addition) {
    if (addition.key.size() > kMaxKeyBytes) {
      throw Error(Error::Code::kInvalidArgument,
                  "the idempotency key is longer than " + std::to_string(kMaxKeyBytes) + " bytes");
    }
    auto rows = database_->Query(
        "SELECT label, views_added, views_total, version, input_digest FROM ventral.receipts WHERE "
        "key = $1",
        {addition.key});
    if (rows.empty()) return std::nullopt;
    if (rows[0].Bytes(0) != LabelFor(addition))
      throw Error(Error::Code::kAlreadyExists, "the idempotency key was used for another label");
    // Format 1 kept no digest.
    if (const std::string& digest = rows[0].Bytes(4);
        !digest.empty() && digest != addition.input_digest) {
      throw Error(
          Error::Code::kAlreadyExists,
          "the idempotency key was used for other input; give each enrollment a key of its own");
    }
    return Receipt{.views_added = static_cast<int>(rows[0].Integer(1)),
                   .views_total = static_cast<int>(rows[0].Integer(2)),
                   .version = static_cast<uint64_t>(rows[0].Integer(3)),
                   .repeated = true};
  }

  static void CheckRoomForViews(const std::string& label, size_t held, size_t more) {
    if (held + more <= kMaxViewsPerObject) return;
    throw Error(Error::Code::kResourceExhausted,
                "\"" + label + "\" has " + std::to_string(held) + " views, and " +
                    std::to_string(more) + " more would pass the limit of " +
                    std::to_string(kMaxViewsPerObject) + "; remove some views or add fewer");
  }

  GalleryAccess access_;
  bool has_corrections_;
  std::filesystem::path index_folder_;
  std::mutex mutex_;
  std::unique_ptr<sql::Database> database_;
};

}  // namespace

std::unique_ptr<Gallery> MakeSqlGallery(GalleryTables tables, GalleryAccess access) {
  return std::make_unique<SqlGallery>(std::move(tables), access);
}

}  // namespace ventral
