#include "trainer/data_sets/import_source.h"

#include <algorithm>

#include "core/base/text.h"
#include "core/media/input.h"
#include "proto/cpp/box.h"
#include "trainer/data_sets/coco.h"
#include "trainer/enrollment/destination.h"

namespace ventral {
namespace {

std::vector<UploadFile>& FilesOf(const std::string& label, ImportSource& source) {
  const auto known = std::ranges::find(source.objects, label, &ImportedObject::label);
  if (known != source.objects.end()) return known->files;
  return source.objects.emplace_back(ImportedObject{label, {}}).files;
}

}  // namespace

ImportSource ListFolderObjects(const std::filesystem::path& folder) {
  ImportSource source;
  for (const std::filesystem::path& subfolder : ListFolders(folder)) {
    const std::vector<std::filesystem::path> files = ListMedia(subfolder);
    if (files.empty()) source.notes.push_back(subfolder.string() + " holds no image or video");
    for (const auto& file : files)
      FilesOf(subfolder.filename(), source).push_back(FileOfFolder(file));
  }
  int loose_stills = 0;
  for (const std::filesystem::path& file : ListMedia(folder)) {
    if (IsStill(file)) {
      ++loose_stills;
    } else {
      FilesOf(file.stem(), source).push_back({file, {}});
    }
  }
  if (loose_stills > 0) {
    source.notes.push_back(Counted(loose_stills, "still") +
                           " in no subfolder, and so with no label");
  }
  return source;
}

ImportSource ListCocoObjects(const std::filesystem::path& json_file,
                             const std::filesystem::path& image_folder, bool masks) {
  ImportSource source;
  int crowds = 0;
  for (const CocoImage& image : ReadCoco(json_file, image_folder, masks)) {
    for (const CocoBox& box : image.boxes) {
      if (box.crowd) {
        ++crowds;
        continue;
      }
      UploadFile& file =
          FilesOf(box.label, source).emplace_back(UploadFile{image.file, ToBox(box.box)});
      if (box.mask_png.empty()) continue;
      v1::Hint& hint = file.hints.emplace_back();
      *hint.mutable_box() = ToBox(box.box);
      hint.set_mask_png(box.mask_png);
    }
  }
  if (crowds > 0) source.notes.push_back(Counted(crowds, "annotation") + " marked iscrowd");
  return source;
}

}  // namespace ventral
