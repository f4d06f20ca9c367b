#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace ventral {

struct CutOut;
class Index;
struct IndexContents;
struct ViewFeatures;

// Trained weights, ready to run. Each preset implements this, Index and Analysis, and nothing else
// asks which one it has. Immutable and thread-safe; make it with std::make_shared.
class Model : public std::enable_shared_from_this<Model> {
 public:
  // Throws Error for a file that is missing, damaged, foreign or newer than this program.
  static std::shared_ptr<const Model> Load(const std::filesystem::path& path);

  virtual ~Model() = default;

  // The file's checksum in hex. Cached view features are keyed by it.
  [[nodiscard]] const std::string& hash() const { return hash_; }
  [[nodiscard]] virtual std::string preset() const = 0;
  // Whether it finds objects in a frame. If not, it classifies whole pictures only.
  [[nodiscard]] virtual bool can_search() const = 0;

  [[nodiscard]] virtual ViewFeatures Describe(const CutOut& view) const = 0;
  // The objects' features must be this model's.
  [[nodiscard]] virtual std::shared_ptr<const Index> MakeIndex(IndexContents contents) const = 0;

 protected:
  explicit Model(std::string hash) : hash_(std::move(hash)) {}

 private:
  std::string hash_;
};

}  // namespace ventral
