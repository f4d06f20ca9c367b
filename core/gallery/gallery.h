#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/gallery/properties.h"
#include "core/gallery/stored_view.h"

namespace ventral {

// Four full turns at the default of 36 views. Search time and memory grow with every view.
inline constexpr int kMaxViewsPerObject = 144;

// Each is weighed at every likely match of its object.
inline constexpr int kMaxCounterExamples = 64;

// Room for any UUID or digest.
inline constexpr size_t kMaxKeyBytes = 128;

// A view never changes, and its id is never used again.
struct ViewEntry {
  int64_t id = 0;
  std::optional<float> turn_degrees;

  bool operator==(const ViewEntry&) const = default;
};

struct ObjectEntry {
  std::string label;
  std::vector<ViewEntry> views;  // Oldest first. Never empty.
  ObjectProperties properties = {};
  std::vector<int64_t> counter_examples = {};  // Their ids, which are never used again either.
  // Drawn at random whenever views are added. Another gallery, or a restored one, can give the same
  // ids to other views, but not under the same stamp.
  int64_t stamp = 0;
};

// What the gallery held at one moment.
struct Catalog {
  uint64_t version = 0;
  std::vector<ObjectEntry> objects;  // In the byte order of their labels.
};

// What a view was cut from.
struct ViewSource {
  std::string name;  // A file's, without its folder.
  int frame = 0;
  cv::Rect box;

  bool operator==(const ViewSource&) const = default;
};

// How a view came into the gallery.
struct ViewHistory {
  std::optional<ViewSource> source;
  uint64_t enrollment = 0;  // The version of its addition's receipt.
  int number = 0;           // Within that.
};

struct NewView {
  StoredView stored;
  std::string features;  // Under Addition::model_hash, or empty to leave them to the next reader.
  std::optional<ViewSource> source = std::nullopt;
  int number =
      0;  // As a contact sheet showed it. The default is its place in the addition, from 1.
};

// Views to add to an object, which is created if need be. Those that it has already, byte for byte,
// are left out, so that a retry is harmless even without a key.
struct Addition {
  std::string label;
  std::vector<NewView> views;
  std::string model_hash;
  std::string key;  // If not empty, a later addition with the same key changes nothing,
  std::string input_digest = {};  // and is refused if this differs. It stands for their source.
  bool verbatim = false;  // Restores `label` as it is spelled, beside any that look the same.
  ObjectProperties properties = {};  // Those that are set replace the object's.
  std::vector<StoredView> counter_examples = {};
};

// What an addition did.
struct Receipt {
  int views_added = 0;
  int views_total = 0;
  uint64_t version = 0;
  bool repeated = false;  // Nothing was added. For a known key, the rest is the first receipt.
};

struct CounterExampleReceipt {
  int64_t id = 0;
  uint64_t version = 0;
};

struct Removal {
  int views_removed = 0;
  int views_left = 0;
  uint64_t version = 0;
};

// Where a gallery's index is cached on this machine.
struct IndexFolder {
  std::filesystem::path path;  // Empty for nowhere.
  bool writable = false;
};

// The store of enrolled objects. Thread-safe, and may be shared between processes. A change is
// atomic, durable once it returns, and raises the version; one that throws Error changes nothing,
// unless a database was lost just as it committed. Labels are matched and spelled as label.h says.
class Gallery {
 public:
  virtual ~Gallery() = default;

  virtual uint64_t Version() = 0;
  virtual Catalog List() = 0;
  virtual ObjectEntry Find(const std::string& label) = 0;
  // Nothing if the view was removed since it was listed.
  virtual std::optional<StoredView> ReadView(int64_t view_id) = 0;
  virtual std::optional<StoredView> ReadCounterExample(int64_t id) = 0;
  // By view id. Views that were stored before format 3 have none.
  virtual std::map<int64_t, ViewHistory> ReadHistory(const std::string& label) = 0;
  // Lets a retry skip its work, so the addition needs no views yet. Throws if its key was used with
  // another label or input. A key is forgotten when its object is renamed or loses a view.
  virtual std::optional<Receipt> FindReceipt(const Addition& addition) = 0;

  virtual Receipt Add(const Addition& addition) = 0;
  // These return the new version.
  virtual uint64_t Rename(const std::string& label, const std::string& new_label) = 0;
  virtual uint64_t Remove(const std::string& label) = 0;
  // Removing an object's last view removes the object.
  virtual uint64_t RemoveViews(const std::string& label, const std::vector<int64_t>& view_ids) = 0;
  uint64_t RemoveView(const std::string& label, int64_t view_id) {
    return RemoveViews(label, {view_id});
  }
  // Removes the views of one addition, by default the object's last, or only those with `numbers`.
  virtual Removal Undo(const std::string& label, std::optional<uint64_t> enrollment,
                       const std::vector<int>& numbers) = 0;

  virtual uint64_t Update(const std::string& label, const PropertyChange& change) = 0;
  // A counter-example is a view of something that is not the object. The same one is stored once.
  virtual CounterExampleReceipt AddCounterExample(const std::string& label,
                                                  const StoredView& view) = 0;
  virtual uint64_t RemoveCounterExample(const std::string& label, int64_t id) = 0;

  // The feature cache. Filling it leaves the version as it is.
  virtual std::optional<std::string> ReadFeatures(const std::string& model_hash,
                                                  int64_t view_id) = 0;
  virtual void CacheFeatures(const std::string& model_hash,
                             const std::map<int64_t, std::string>& features_by_view) = 0;

  [[nodiscard]] virtual IndexFolder index_folder() const { return {}; }
};

enum class GalleryAccess {
  kReadWrite,  // Creates a gallery that is absent, and checks one that is there.
  kReadOnly,   // Quick to open. Refuses changes and caches nothing.
};

// `location` is a file's path or a postgresql:// URL. Throws Error, and changes nothing, if what is
// there is damaged, foreign or newer than this program.
std::unique_ptr<Gallery> OpenGallery(const std::string& location,
                                     GalleryAccess access = GalleryAccess::kReadWrite);

// The files that hold the gallery at `location`, if it is a file.
std::vector<std::filesystem::path> GalleryFiles(const std::string& location);

// The variable VENTRAL_GALLERY, or else ventral/gallery.db in the user's XDG data folder.
std::string DefaultGalleryLocation();

}  // namespace ventral
