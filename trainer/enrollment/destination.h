#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/credentials.h"
#include "client/upload.h"
#include "core/gallery/stored_view.h"
#include "core/recognition/query.h"

namespace ventral {

// Where enrollments go: a server, or a gallery file. Both behave as Client does.
class Destination {
 public:
  virtual ~Destination() = default;
  virtual std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) = 0;
  virtual v1::UndoEnrollmentResponse Undo(const v1::UndoEnrollmentRequest& request) = 0;

  // The objects that take a share of the score from this one, on its own stored views.
  std::vector<LabelScore> FindRivals(const std::string& label);

 private:
  virtual std::vector<StoredView> ReadViews(const std::string& label) = 0;
  virtual std::vector<LabelScore> ReadProbe(const cv::Mat& probe) = 0;
};

struct DestinationOptions {
  std::optional<std::string> server;
  std::optional<std::string> gallery;
  std::optional<std::string> model;
  std::string dinov2;
  Credentials credentials;
};

std::unique_ptr<Destination> OpenDestination(const DestinationOptions& options);

// Those of its gallery and its model.
std::vector<std::filesystem::path> FilesOf(const DestinationOptions& options);

UploadFile FileOfFolder(const std::filesystem::path& path);

// The videos and stills that `input` stands for: itself, or those in it if it is a folder.
std::vector<UploadFile> ListUploadFiles(const std::filesystem::path& input);

}  // namespace ventral
