#include "trainer/enrollment/draft_maker.h"

#include "core/base/numeric/parallel_for.h"
#include "core/base/text.h"
#include "core/enrollment/enrollment.h"
#include "core/enrollment/segment/picture.h"
#include "core/media/image.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/views/known_object.h"
#include "proto/cpp/box.h"
#include "trainer/enrollment/draft_messages.h"
#include "trainer/enrollment/view_checks.h"

namespace ventral {
namespace {

// Cutting out takes most of an enrollment's time, and so most of its progress.
constexpr double kCutOutShare = 0.85;

void ReportProgress(const Upload& upload, std::string_view stage, double fraction) {
  if (!upload.on_progress) return;
  v1::EnrollmentProgress progress;
  progress.set_stage(Printable(stage));
  progress.set_fraction(static_cast<float>(fraction));
  upload.on_progress(progress);
}

Hint ToHint(const v1::Hint& message) {
  Hint hint{message.frame()};
  if (message.has_box()) hint.box = ToRect(message.box());
  if (message.has_point()) hint.point = {message.point().x(), message.point().y()};
  if (message.mask_png().empty()) return hint;
  hint.mask = Gray(FitWithin(DecodeImage(message.mask_png()).bgr, 2 * kMaxViewSide));
  return hint;
}

Enrollment CutOutUpload(const Upload& upload, const std::filesystem::path& dinov2) {
  std::vector<EnrollmentInput> inputs;
  for (const UploadFile& file : upload.files) {
    inputs.push_back({file.path, file.box ? std::optional(ToRect(*file.box)) : std::nullopt,
                      file.skip_if_unreadable});
    if (file.hints.size() > kMaxHints) {
      throw Error(
          Error::Code::kResourceExhausted,
          file.path.string() + ": a file can have " + std::to_string(kMaxHints) + " hints at most");
    }
    for (const v1::Hint& hint : file.hints)
      inputs.back().hints.push_back(
          Concerning(file.path.string() + ": a mask", [&] { return ToHint(hint); }));
  }
  EnrollmentOptions options;
  options.stills_as_video = upload.settings.stills_as_video();
  options.dinov2 = dinov2;
  if (upload.settings.has_max_views()) options.max_views = upload.settings.max_views();
  options.progress = [&](std::string_view stage, double fraction) {
    ReportProgress(upload, stage, kCutOutShare * fraction);
  };
  return CutOutViews(inputs, options);
}

StoredView Encode(const ChosenView& view) { return EncodeView(view.cut_out, view.turn_degrees); }

bool IsEnrolled(Gallery& gallery, const std::string& label) try {
  return !gallery.Find(label).views.empty();
} catch (const Error& error) {
  if (error.code() != Error::Code::kNotFound) throw;
  return false;
}

// Returns the look-alikes.
std::vector<LabelScore> Check(const v1::EnrollmentSettings& settings,
                              const std::shared_ptr<const Model>& model, Gallery& gallery,
                              Enrollment& enrollment, std::vector<std::string>& features) {
  if (!model->can_search()) return {};
  CheckAgainstEachOther(*model, enrollment, features);
  CheckAgainstBackground(*model, features, enrollment);
  if (settings.skip_look_alikes() && !IsEnrolled(gallery, settings.label())) return {};
  const std::shared_ptr<const Index> index = LoadIndex(gallery, model);
  for (const DamagedView& view : index->damaged_views())
    enrollment.advice.push_back("In the gallery, " + DescribeDamage(view.label, view.id) +
                                "; remove it.");
  return CheckAgainstGallery(*index, settings.label(), enrollment);
}

v1::EnrollmentReport ToReport(const Enrollment& enrollment) {
  v1::EnrollmentReport report;
  report.set_frames_read(enrollment.frames_read);
  if (enrollment.turn_seen_degrees) report.set_turn_seen_degrees(*enrollment.turn_seen_degrees);
  for (const std::string& advice : enrollment.advice) report.add_advice(Printable(advice));
  for (const ChosenView& view : enrollment.views) {
    v1::ViewOrigin& origin = *report.add_views();
    origin.set_file(Printable(view.source.string()));
    origin.set_frame(view.frame);
    *origin.mutable_box() = ToBox(view.box);
    if (view.turn_degrees) origin.set_turn_degrees(*view.turn_degrees);
    origin.set_doubtful(view.doubtful);
  }
  return report;
}

}  // namespace

v1::Draft MakeDraft(const Upload& upload, const std::shared_ptr<const Model>& model,
                    const std::filesystem::path& dinov2, Gallery& gallery) {
  Enrollment enrollment = CutOutUpload(upload, dinov2);
  const std::vector<ChosenView>& views = enrollment.views;

  ReportProgress(upload, "checking the views", kCutOutShare);
  std::vector<std::string> features(views.size());
  ParallelFor(views.size(),
              [&](size_t i) { features[i] = DescribeView(*model, DecodeView(Encode(views[i]))); });
  const std::vector<LabelScore> look_alikes =
      Check(upload.settings, model, gallery, enrollment, features);

  v1::Draft draft;
  draft.set_model_hash(model->hash());
  for (size_t i = 0; i < views.size(); ++i) {
    v1::DraftView& view = *draft.add_views();
    *view.mutable_stored() = ToMessage(Encode(views[i]));
    view.set_features(std::move(features[i]));
  }
  v1::EnrollmentReport& report = *draft.mutable_report() = ToReport(enrollment);
  if (upload.settings.contact_sheet())
    report.set_contact_sheet_jpeg(EncodeJpeg(DrawContactSheet(views)));
  for (size_t i = 0; upload.settings.view_pictures() && i < views.size(); ++i)
    report.mutable_views(i)->set_picture_jpeg(EncodeJpeg(DrawView(views[i])));
  for (const LabelScore& other : look_alikes) {
    v1::LabelScore& message = *report.add_look_alikes();
    message.set_label(other.label);
    message.set_score(other.score);
  }
  ReportProgress(upload, "done", 1);
  return draft;
}

}  // namespace ventral
