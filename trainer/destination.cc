#include "trainer/destination.h"

#include "client/client.h"
#include "core/installation.h"
#include "core/media/file.h"
#include "core/media/input.h"
#include "proto/programs/draft.h"
#include "trainer/draft_maker.h"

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

class GalleryDestination final : public Destination {
 public:
  GalleryDestination(const std::string& location, const std::filesystem::path& model)
      : model_(Model::Load(model)), gallery_(OpenGallery(location)) {}

  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) override {
    const v1::EnrollmentSettings& settings = upload.settings;
    ValidateSettings(settings);
    if (const auto earlier = gallery_->FindReceipt(settings.idempotency_key(), settings.label())) {
      return ToMessage(*earlier);
    }
    const v1::Draft draft = MakeDraft(upload, model_, *gallery_);
    if (upload.on_report) upload.on_report(draft.report());
    if (settings.preview() && !(upload.confirm && upload.confirm())) return std::nullopt;
    return ToMessage(gallery_->Add(ToAddition(settings, draft)));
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

std::vector<UploadFile> ListUploadFiles(const std::filesystem::path& input,
                                        const std::optional<v1::Box>& box) {
  if (!std::filesystem::is_directory(input)) {
    MediaFileSize(input);  // Names a missing or empty file before anything is opened or sent.
    return {{input, box}};
  }
  std::vector<UploadFile> files;
  for (const std::filesystem::path& path : ListMedia(input)) files.push_back({path, box});
  if (files.empty()) {
    throw Error(Error::Code::kNotFound, input.string() + " holds no image or video");
  }
  return files;
}

}  // namespace ventral
