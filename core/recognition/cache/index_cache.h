#pragma once

#include <map>
#include <memory>

#include "core/gallery/gallery.h"
#include "core/recognition/index/segment.h"

namespace ventral {

// Keeps a large gallery's segments in files, which a start maps instead of building them. Objects
// stay in memory until there are enough for a file, and small files are merged, so a search meets
// only a few. Programs can share the folder. Where it cannot be written, all stays in memory.
// One serves one load of an index.
class IndexCache {
 public:
  // So many views that are in no file call for one. Each change files fewer than these anew.
  static constexpr size_t kLooseViews = 1024;

  IndexCache(const Model& model, IndexFolder folder);

  // The objects of all sound files, the largest file's first, as ReadSegment gives them.
  KnownObjects Read();

  // Takes note of the files of an earlier index, in place of Read.
  void Adopt(const KnownObjects& objects);

  // Moves a batch of objects that were just loaded to a temporary file, if they are enough.
  void SetAside(KnownObjects& batch);

  // Writes the file that is due for these, which are all that the gallery has now. Removes the
  // files that they do not need.
  void Settle(KnownObjects& objects);

 private:
  // Puts the objects with these numbers in one new file, or leaves all as they are.
  void Rewrite(const std::vector<size_t>& numbers, bool publish, KnownObjects& objects);

  const RealtimeModel* model_;  // Null for a preset without segments.
  IndexFolder folder_;
  std::vector<std::filesystem::path> known_files_;
};

}  // namespace ventral
