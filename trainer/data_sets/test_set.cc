#include "trainer/data_sets/test_set.h"

#include <optional>

#include "core/base/text.h"
#include "core/media/input.h"
#include "core/media/turn_name.h"
#include "trainer/data_sets/coco.h"

namespace ventral {

TestSet ListFolderTests(const std::filesystem::path& folder, int enrolled_views) {
  TestSet set{Query::Task::kClassify, {}, {}};
  const auto add = [&](const std::filesystem::path& file, const std::string& label) {
    set.trials.push_back({file, "", {{label, {}}}, {}});
  };
  for (const std::filesystem::path& subfolder : ListFolders(folder)) {
    for (const std::filesystem::path& file : ListMedia(subfolder)) add(file, subfolder.filename());
  }
  int unlabeled = 0;
  for (const std::filesystem::path& file : ListMedia(folder)) {
    const std::optional<TurnName> name = ParseTurnName(file);
    if (!name) {
      ++unlabeled;
    } else if (enrolled_views == 0 || int64_t{name->degrees} * enrolled_views % 360 != 0) {
      add(file, name->label);
    }
  }
  if (unlabeled > 0) {
    set.notes.push_back(Counted(unlabeled, "file") + " in no subfolder, nor named LABEL__DEGREES");
  }
  return set;
}

TestSet ListCocoTests(const std::filesystem::path& json_file,
                      const std::filesystem::path& image_folder) {
  TestSet set{Query::Task::kRecognize, {}, {}};
  for (const CocoImage& image : ReadCoco(json_file, image_folder)) {
    Trial& trial = set.trials.emplace_back(Trial{image.file, image.kind, {}, {}});
    for (const CocoBox& box : image.boxes) trial.truth.push_back({box.label, box.box, box.crowd});
  }
  return set;
}

}  // namespace ventral
