#include "core/gallery/sql_gallery.h"

#include <mutex>
#include <utility>

#include "core/error.h"
#include "core/gallery/label.h"

namespace ventral {
namespace {

using sql::Blob;
using sql::Row;
using sql::Transaction;
using enum sql::Database::Intent;

class SqlGallery final : public Gallery {
 public:
  SqlGallery(std::unique_ptr<sql::Database> database, GalleryAccess access)
      : access_(access), database_(std::move(database)) {}

  uint64_t Version() override {
    const std::scoped_lock lock(mutex_);
    return ReadVersion();
  }

  Catalog List() override {
    const std::scoped_lock lock(mutex_);
    const Transaction snapshot(*database_, kRead);
    Catalog catalog{ReadVersion(), {}};
    for (Row& row : database_->Query("SELECT label, views.id, turn_degrees FROM objects JOIN views "
                                     "ON object_id = objects.id ORDER BY label, views.id",
                                     {})) {
      if (catalog.objects.empty() || catalog.objects.back().label != row.Bytes(0))
        catalog.objects.push_back({row.Bytes(0), {}});
      catalog.objects.back().views.push_back({row.Integer(1), row.Real(2)});
    }
    return catalog;
  }

  ObjectEntry Find(const std::string& label) override {
    const std::scoped_lock lock(mutex_);
    const Transaction snapshot(*database_, kRead);
    return {label, ListViews(RequireObject(label))};
  }

  std::optional<StoredView> ReadView(int64_t view_id) override {
    const std::scoped_lock lock(mutex_);
    auto rows = database_->Query(
        "SELECT pixels_jpeg, mask_png, turn_degrees FROM views WHERE id = $1", {view_id});
    if (rows.empty()) return std::nullopt;
    return StoredView{rows[0].Bytes(0), rows[0].Bytes(1), rows[0].Real(2)};
  }

  std::optional<Receipt> FindReceipt(const std::string& key, const std::string& label) override {
    const std::scoped_lock lock(mutex_);
    return ReadReceipt(key, label);
  }

  Receipt Add(const Addition& addition) override {
    ValidateLabel(addition.label);
    if (addition.views.empty()) throw Error(Error::Code::kInvalidArgument, "there is no view");
    const std::scoped_lock lock(mutex_);
    const Transaction transaction(*database_, kWrite);
    if (const auto earlier = ReadReceipt(addition.key, addition.label)) return *earlier;

    database_->Run("INSERT INTO objects (label) VALUES ($1) ON CONFLICT DO NOTHING",
                   {addition.label});
    const int64_t object = RequireObject(addition.label);
    const size_t held = ListViews(object).size();
    std::vector<const NewView*> fresh;
    for (const NewView& view : addition.views) {
      if (!HasView(object, view.stored)) fresh.push_back(&view);
    }
    CheckRoomForViews(addition.label, held, fresh.size());
    for (const NewView* view : fresh) InsertView(object, *view, addition.model_hash);

    const Receipt receipt{.views_added = static_cast<int>(fresh.size()),
                          .views_total = static_cast<int>(held + fresh.size()),
                          .version = fresh.empty() ? ReadVersion() : RaiseVersion(),
                          .repeated = fresh.empty()};
    if (!addition.key.empty()) {
      database_->Run("INSERT INTO receipts VALUES ($1, $2, $3, $4, $5)",
                     {addition.key, addition.label, int64_t{receipt.views_added},
                      int64_t{receipt.views_total}, static_cast<int64_t>(receipt.version)});
    }
    database_->Commit();
    return receipt;
  }

  uint64_t Rename(const std::string& label, const std::string& new_label) override {
    ValidateLabel(new_label);
    return Change(label, [&](int64_t object) {
      if (FindObject(new_label).value_or(object) != object) {
        throw Error(Error::Code::kAlreadyExists, "the label \"" + new_label + "\" is taken");
      }
      database_->Run("UPDATE objects SET label = $1 WHERE id = $2", {new_label, object});
    });
  }

  uint64_t Remove(const std::string& label) override {
    return Change(label, [&](int64_t object) { DeleteObject(object); });
  }

  uint64_t RemoveView(const std::string& label, int64_t view_id) override {
    return Change(label, [&](int64_t object) {
      if (!database_->Run("DELETE FROM views WHERE id = $1 AND object_id = $2 RETURNING id",
                          {view_id, object})) {
        throw Error(Error::Code::kNotFound,
                    "\"" + label + "\" has no view " + std::to_string(view_id));
      }
      if (ListViews(object).empty()) DeleteObject(object);
    });
  }

  std::optional<std::string> ReadFeatures(const std::string& model_hash, int64_t view_id) override {
    const std::scoped_lock lock(mutex_);
    auto rows = database_->Query("SELECT data FROM features WHERE view_id = $1 AND model_hash = $2",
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
  template <typename Edit>
  uint64_t Change(const std::string& label, const Edit& edit) {
    const std::scoped_lock lock(mutex_);
    const Transaction transaction(*database_, kWrite);
    edit(RequireObject(label));
    const uint64_t version = RaiseVersion();
    database_->Commit();
    return version;
  }

  // The rest expect the mutex to be held.

  uint64_t ReadVersion() { return database_->Run("SELECT version FROM gallery").value(); }

  uint64_t RaiseVersion() {
    return database_->Run("UPDATE gallery SET version = version + 1 RETURNING version").value();
  }

  std::optional<int64_t> FindObject(const std::string& label) {
    return database_->Run("SELECT id FROM objects WHERE label = $1", {label});
  }

  int64_t RequireObject(const std::string& label) {
    ValidateLabel(label);
    if (const auto object = FindObject(label)) return *object;
    throw Error(Error::Code::kNotFound, "no object has the label \"" + label + "\"");
  }

  void DeleteObject(int64_t object) {
    database_->Run("DELETE FROM objects WHERE id = $1", {object});
  }

  std::vector<ViewEntry> ListViews(int64_t object) {
    std::vector<ViewEntry> views;
    for (const Row& row : database_->Query(
             "SELECT id, turn_degrees FROM views WHERE object_id = $1 ORDER BY id", {object})) {
      views.push_back({row.Integer(0), row.Real(1)});
    }
    return views;
  }

  bool HasView(int64_t object, const StoredView& view) {
    return database_
        ->Run("SELECT 1 FROM views WHERE object_id = $1 AND pixels_jpeg = $2 AND mask_png = $3",
              {object, Blob{view.pixels_jpeg}, Blob{view.mask_png}})
        .has_value();
  }

  void InsertView(int64_t object, const NewView& view, const std::string& model_hash) {
    const auto id = database_->Run(
        "INSERT INTO views (object_id, turn_degrees, pixels_jpeg, mask_png) VALUES ($1, $2, $3, "
        "$4) RETURNING id",
        {object, view.stored.turn_degrees, Blob{view.stored.pixels_jpeg},
         Blob{view.stored.mask_png}});
    if (!view.features.empty()) InsertFeatures(id.value(), model_hash, view.features);
  }

  // Does nothing for a view that was removed while its features were computed.
  void InsertFeatures(int64_t view_id, const std::string& model_hash, const std::string& features) {
    database_->Run(
        "INSERT INTO features SELECT id, $1, $2 FROM views WHERE id = $3 ON CONFLICT (view_id, "
        "model_hash) DO UPDATE SET data = excluded.data",
        {model_hash, Blob{features}, view_id});
  }

  std::optional<Receipt> ReadReceipt(const std::string& key, const std::string& label) {
    if (key.size() > kMaxKeyBytes) {
      throw Error(Error::Code::kInvalidArgument,
                  "the idempotency key is longer than " + std::to_string(kMaxKeyBytes) + " bytes");
    }
    auto rows = database_->Query(
        "SELECT label, views_added, views_total, version FROM receipts WHERE key = $1", {key});
    if (rows.empty()) return std::nullopt;
    if (rows[0].Bytes(0) != label)
      throw Error(Error::Code::kAlreadyExists, "the idempotency key was used for another label");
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
  std::mutex mutex_;
  std::unique_ptr<sql::Database> database_;
};

}  // namespace

std::unique_ptr<Gallery> MakeSqlGallery(std::unique_ptr<sql::Database> database,
                                        GalleryAccess access) {
  return std::make_unique<SqlGallery>(std::move(database), access);
}

}  // namespace ventral
