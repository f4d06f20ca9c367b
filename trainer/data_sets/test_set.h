#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "trainer/evaluation/trial.h"

namespace ventral {

// Images with their truth, and no answers yet.
struct TestSet {
  Query::Task task;
  std::vector<Trial> trials;
  std::vector<std::string> notes;  // What was left out, and why.
};

// Images to classify: those in each subfolder under its name, and those named LABEL__DEGREES.
// Of the latter, `enrolled_views` evenly spaced ones from 0 degrees are left out.
TestSet ListFolderTests(const std::filesystem::path& folder, int enrolled_views = 0);

// Images to search.
TestSet ListCocoTests(const std::filesystem::path& json_file,
                      const std::filesystem::path& image_folder);

}  // namespace ventral
