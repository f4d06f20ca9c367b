#pragma once

#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/recognition/model.h"

namespace ventral {

class Analysis;
struct KnownObject;
struct Query;

using KnownObjects = std::vector<std::shared_ptr<const KnownObject>>;

// A stored view that cannot be read, and so is not searched for.
struct DamagedView {
  std::string label;
  int64_t id;

  bool operator==(const DamagedView&) const = default;
};

struct IndexContents {
  KnownObjects objects;
  uint64_t gallery_version = 0;
  std::vector<DamagedView> damaged_views = {};
};

// One version of the gallery, as a model has arranged it for search. Immutable and thread-safe.
class Index : public std::enable_shared_from_this<Index> {
 public:
  virtual ~Index() = default;

  [[nodiscard]] virtual const Model& model() const = 0;
  // The analysis shares the pixels, and must not outlive this. Throws Error for a task that the
  // model cannot do, or a search that is past the limit.
  [[nodiscard]] virtual std::unique_ptr<Analysis> Analyze(const cv::Mat& bgr,
                                                          const Query& query) const = 0;

  [[nodiscard]] const KnownObjects& objects() const { return contents_.objects; }
  [[nodiscard]] uint64_t gallery_version() const { return contents_.gallery_version; }
  [[nodiscard]] const std::vector<DamagedView>& damaged_views() const {
    return contents_.damaged_views;
  }

  // Null if no object has this very label.
  [[nodiscard]] const KnownObject* Find(const std::string& label) const;
  [[nodiscard]] bool Has(const std::string& label) const { return Find(label) != nullptr; }
  // The stored label that a caller's means, as the gallery would match it.
  [[nodiscard]] std::optional<std::string> Spell(const std::string& label) const;

 protected:
  explicit Index(IndexContents contents) : contents_(std::move(contents)) {}

 private:
  IndexContents contents_;
};

}  // namespace ventral
