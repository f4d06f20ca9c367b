#pragma once

#include <memory>
#include <optional>
#include <string>

#include "client/credentials.h"
#include "client/upload.h"

namespace ventral {

// Where enrollments go: a server, or a gallery file. Both behave as Client::Enroll does.
class Destination {
 public:
  virtual ~Destination() = default;
  virtual std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) = 0;
};

struct DestinationOptions {
  std::optional<std::string> server;
  std::optional<std::string> gallery;
  std::optional<std::string> model;
  Credentials credentials;
};

std::unique_ptr<Destination> OpenDestination(const DestinationOptions& options);

// Those of its gallery and its model.
std::vector<std::filesystem::path> FilesOf(const DestinationOptions& options);

UploadFile FileOfFolder(const std::filesystem::path& path,
                        const std::optional<v1::Box>& box = std::nullopt);

// The videos and stills that `input` stands for: itself, or those in it if it is a folder.
std::vector<UploadFile> ListUploadFiles(const std::filesystem::path& input,
                                        const std::optional<v1::Box>& box = std::nullopt);

}  // namespace ventral
