#include "trainer/enrollment/destination.h"

#include <fstream>

#include "client/client.h"
#include "core/base/installation.h"
#include "core/media/file.h"
#include "core/media/image.h"
#include "core/media/input.h"
#include "core/recognition/index_loader.h"
#include "trainer/enrollment/draft_maker.h"
#include "trainer/enrollment/draft_messages.h"
#include "trainer/enrollment/input_digest.h"
#include "trainer/enrollment/probes.h"

namespace ventral {
namespace {

class ServerDestination final : public Destination {
 public:
  ServerDestination(const std::string& address, const Credentials& credentials)
      : client_(address, credentials) {}

  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) override {
    return client_.Enroll(upload);
  }

  v1::UndoEnrollmentResponse Undo(const v1::UndoEnrollmentRequest& request) override {
    return client_.UndoEnrollment(request);
  }

 private:
  std::vector<StoredView> ReadViews(const std::string& label) override {
    std::vector<StoredView> views;
    for (const v1::StoredObject object = client_.ExportObject(label);
         const v1::StoredView& view : object.views())
      views.push_back(ToStoredView(view));
    return views;
  }

  std::vector<LabelScore> ReadProbe(const cv::Mat& probe) override {
    v1::RecognizeRequest request;
    request.mutable_frame()->set_image(EncodeJpeg(probe));
    request.mutable_options()->set_min_size(kProbeMinSize);
    request.mutable_options()->set_threshold(0);
    std::vector<LabelScore> scores;
    for (const v1::RecognizeResponse response = client_.Recognize(request);
         const v1::Detection& found : response.detections()) {
      scores.push_back({found.label(), found.score()});
      if (found.has_runner_up())
        scores.push_back({found.runner_up().label(), found.runner_up().score()});
    }
    return scores;
  }

  Client client_;
};

std::string DigestOf(const Upload& upload) {
  if (upload.settings.idempotency_key().empty()) return "";
  InputDigest digest(upload.settings);
  std::string chunk(1 << 16, '\0');
  for (const UploadFile& file : upload.files) {
    digest.StartFile(file.Header());
    for (std::ifstream bytes(file.path, std::ios::binary); bytes;)
      digest.Append(
          std::string_view(chunk).substr(0, bytes.read(chunk.data(), std::ssize(chunk)).gcount()));
  }
  return digest.Finish();
}

class GalleryDestination final : public Destination {
 public:
  GalleryDestination(const std::string& location, const std::filesystem::path& model,
                     std::filesystem::path dinov2)
      : model_(Model::Load(model)), dinov2_(std::move(dinov2)), gallery_(OpenGallery(location)) {}

  std::optional<v1::EnrollmentReceipt> Enroll(const Upload& upload) override {
    const v1::EnrollmentSettings& settings = upload.settings;
    ValidateSettings(settings);
    const Addition addition = ToAddition(settings, DigestOf(upload));
    if (const auto earlier = gallery_->FindReceipt(addition)) return ToMessage(*earlier);
    const v1::Draft draft = MakeDraft(upload, model_, dinov2_, *gallery_);
    if (upload.on_report) upload.on_report(draft.report());
    const v1::PreviewDecision decision =
        settings.preview() ? upload.Decide() : v1::PreviewDecision();
    if (settings.preview() && !decision.commit()) return std::nullopt;
    return ToMessage(gallery_->Add(WithViews(addition, draft, decision)));
  }

  v1::UndoEnrollmentResponse Undo(const v1::UndoEnrollmentRequest& request) override {
    return ventral::Undo(*gallery_, request);
  }

 private:
  std::vector<StoredView> ReadViews(const std::string& label) override {
    std::vector<StoredView> views;
    for (const ViewEntry& entry : gallery_->Find(label).views) {
      if (auto view = gallery_->ReadView(entry.id)) views.push_back(*std::move(view));
    }
    return views;
  }

  std::vector<LabelScore> ReadProbe(const cv::Mat& probe) override {
    if (!index_ || index_->gallery_version() != gallery_->Version())
      index_ = LoadIndex(*gallery_, model_, index_.get());
    return ReadWith(index_)(probe);
  }

  std::shared_ptr<const Model> model_;
  std::filesystem::path dinov2_;
  std::unique_ptr<Gallery> gallery_;
  std::shared_ptr<const Index> index_;
};

}  // namespace

std::vector<LabelScore> Destination::FindRivals(const std::string& label) try {
  constexpr float kNotableShare = 0.2F;  // The object's own views are the best match there is.
  std::vector<CutOut> views;
  for (const StoredView& stored : ReadViews(label)) {
    if (const std::optional<CutOut> view = DecodeIfIntact(stored)) views.push_back(*view);
  }
  std::vector<LabelScore> rivals = ProbeAround(
      views, [&](const cv::Mat& probe) { return ReadProbe(probe); }, kNotableShare);
  std::erase_if(rivals, [&](const LabelScore& rival) {
    return NormalizeLabel(rival.label) == NormalizeLabel(label);
  });
  return rivals;
} catch (const Error& error) {
  if (error.code() != Error::Code::kFailedPrecondition) throw;
  return {};  // The model cannot search.
}

std::unique_ptr<Destination> OpenDestination(const DestinationOptions& options) {
  if (options.server)
    return std::make_unique<ServerDestination>(*options.server, options.credentials);
  return std::make_unique<GalleryDestination>(options.gallery.value_or(DefaultGalleryLocation()),
                                              options.model.value_or(ShippedModelPath()),
                                              options.dinov2);
}

std::vector<std::filesystem::path> FilesOf(const DestinationOptions& options) {
  std::vector<std::filesystem::path> files =
      GalleryFiles(options.gallery.value_or(DefaultGalleryLocation()));
  files.emplace_back(options.model.value_or(ShippedModelPath()));
  return files;
}

UploadFile FileOfFolder(const std::filesystem::path& path) {
  return {.path = path, .box = {}, .skip_if_unreadable = true};
}

std::vector<UploadFile> ListUploadFiles(const std::filesystem::path& input) {
  if (!std::filesystem::is_directory(input)) {
    MediaFileSize(input);  // Names a missing or empty file before anything is opened or sent.
    return {{input, {}}};
  }
  std::vector<UploadFile> files;
  for (const std::filesystem::path& path : ListMedia(input)) files.push_back(FileOfFolder(path));
  if (files.empty()) {
    throw Error(Error::Code::kNotFound, input.string() + " holds no image or video");
  }
  return files;
}

}  // namespace ventral
