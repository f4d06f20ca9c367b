#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "ventral/v1/gallery.pb.h"

namespace ventral {

struct UploadFile {
  std::filesystem::path path;  // A video or a still.
  std::optional<v1::Box> box;  // Around the object in the still, or in the video's first frame.
  std::optional<std::string> bytes =
      std::nullopt;                 // For a server: the content, with `path` as only its name.
  bool skip_if_unreadable = false;  // And say so in the advice, as suits the files of a folder.
  std::vector<v1::Hint> hints = {};
  std::string name = {};  // For a server: to call it by, in place of its path.

  // As it is sent, before its bytes.
  [[nodiscard]] v1::EnrollmentFile Header() const;
};

// One object to enroll. The callbacks are optional, and run on the calling thread.
struct Upload {
  v1::EnrollmentSettings settings;
  std::vector<UploadFile> files;
  std::optional<v1::CameraRecording> recording;  // Of one of the server's cameras.
  std::function<void(const v1::EnrollmentProgress&)> on_progress;
  std::function<void(const v1::EnrollmentReport&)> on_report;
  // Asked after the report of a preview: whether to store the views. Without it they are not.
  std::function<bool()> confirm;
  // Asked after that says yes: the views not to store, by their numbers on the contact sheet.
  std::function<std::vector<int>()> leave_out;

  // By those two.
  [[nodiscard]] v1::PreviewDecision Decide() const;
};

}  // namespace ventral
