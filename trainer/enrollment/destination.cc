#include "trainer/enrollment/destination.h"

#include <fstream>

#include "client/client.h"
#include "core/base/installation.h"
#include "core/media/file.h"
#include "core/media/input.h"
#include "trainer/enrollment/draft_maker.h"
#include "trainer/enrollment/draft_messages.h"
#include "trainer/enrollment/input_digest.h"

namespace ventral {
namespace {

class ServerDestination final : public Destination {
 public:
  ServerDestination(const std::string& address, const Credentials& credentials)
      : client_(address, credentials) {}

  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) override {
    return client_.Enroll(upload);
  }

 private:
  Client client_;
};

std::string DigestOf(const Upload& upload) {
  if (upload.settings.idempotency_key().empty()) return "";
  InputDigest digest(upload.settings);
  std::string chunk(1 << 16, '\0');
  for (const UploadFile& file : upload.files) {
    digest.StartFile(file.box.value_or(v1::Box()));
    for (std::ifstream bytes(file.path, std::ios::binary); bytes;)
      digest.Append(
          std::string_view(chunk).substr(0, bytes.read(chunk.data(), std::ssize(chunk)).gcount()));
  }
  return digest.Finish();
}

class GalleryDestination final : public Destination {
 public:
  GalleryDestination(const std::string& location, const std::filesystem::path& model)
      : model_(Model::Load(model)), gallery_(OpenGallery(location)) {}

  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) override {
    const v1::EnrollmentSettings& settings = upload.settings;
    ValidateSettings(settings);
    const Addition addition = ToAddition(settings, DigestOf(upload));
    if (const auto earlier = gallery_->FindReceipt(addition)) return ToMessage(*earlier);
    const v1::Draft draft = MakeDraft(upload, model_, *gallery_);
    if (upload.on_report) upload.on_report(draft.report());
    if (settings.preview() && !(upload.confirm && upload.confirm())) return std::nullopt;
    return ToMessage(gallery_->Add(WithViews(addition, draft)));
  }

 private:
  std::shared_ptr<const Model> model_;
  std::unique_ptr<Gallery> gallery_;
};

}  // namespace

std::unique_ptr<Destination> OpenDestination(const DestinationOptions& options) {
  if (options.server)
    return std::make_unique<ServerDestination>(*options.server, options.credentials);
  return std::make_unique<GalleryDestination>(options.gallery.value_or(DefaultGalleryLocation()),
                                              options.model.value_or(ShippedModelPath()));
}

std::vector<std::filesystem::path> FilesOf(const DestinationOptions& options) {
  std::vector<std::filesystem::path> files =
      GalleryFiles(options.gallery.value_or(DefaultGalleryLocation()));
  files.emplace_back(options.model.value_or(ShippedModelPath()));
  return files;
}

UploadFile FileOfFolder(const std::filesystem::path& path, const std::optional<v1::Box>& box) {
  return {.path = path, .box = box, .skip_if_unreadable = true};
}

std::vector<UploadFile> ListUploadFiles(const std::filesystem::path& input,
                                        const std::optional<v1::Box>& box) {
  if (!std::filesystem::is_directory(input)) {
    MediaFileSize(input);  // Names a missing or empty file before anything is opened or sent.
    return {{input, box}};
  }
  std::vector<UploadFile> files;
  for (const std::filesystem::path& path : ListMedia(input))
    files.push_back(FileOfFolder(path, box));
  if (files.empty()) {
    throw Error(Error::Code::kNotFound, input.string() + " holds no image or video");
  }
  return files;
}

}  // namespace ventral
