#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/upload.h"

namespace ventral {

struct ImportedObject {
  std::string label;
  std::vector<UploadFile> files;
};

struct ImportSource {
  std::vector<ImportedObject> objects;
  std::vector<std::string> notes;  // What was left out, and why.
};

// Each subfolder or video of `folder` is one label; a video and a subfolder of one name are merged.
ImportSource ListFolderObjects(const std::filesystem::path& folder);

// Each category with boxes is one label. Boxes marked `iscrowd` are left out.
ImportSource ListCocoObjects(const std::filesystem::path& json_file,
                             const std::filesystem::path& image_folder, bool masks);

}  // namespace ventral
