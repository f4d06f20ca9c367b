#include "trainer/enrollment/draft_maker.h"

#include <tbb/parallel_for.h>

#include "core/base/text.h"
#include "core/enrollment/enrollment.h"
#include "core/media/image.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/views/known_object.h"
#include "proto/cpp/box.h"
#include "trainer/enrollment/draft_messages.h"
#include "trainer/enrollment/look_alikes.h"

namespace ventral {
namespace {

// Cutting out takes most of an enrollment's time, and so most of its progress.
constexpr double kCutOutShare = 0.9;

void ReportProgress(const Upload& upload, std::string_view stage, double fraction) {
  if (!upload.on_progress) return;
  v1::EnrollmentProgress progress;
  progress.set_stage(Printable(stage));
  progress.set_fraction(static_cast<float>(fraction));
  upload.on_progress(progress);
}

Enrollment CutOutUpload(const Upload& upload) {
  std::vector<EnrollmentInput> inputs;
  for (const UploadFile& file : upload.files) {
    inputs.push_back({file.path, file.box ? std::optional(ToRect(*file.box)) : std::nullopt,
                      file.skip_if_unreadable});
  }
  EnrollmentOptions options;
  if (upload.settings.has_max_views()) options.max_views = upload.settings.max_views();
  options.progress = [&](std::string_view stage, double fraction) {
    ReportProgress(upload, stage, kCutOutShare * fraction);
  };
  return CutOutViews(inputs, options);
}

v1::DraftView ToDraftView(const ChosenView& chosen, const Model& model) {
  const StoredView stored = EncodeView(chosen.cut_out, chosen.turn_degrees);
  v1::DraftView view;
  *view.mutable_stored() = ToMessage(stored);
  view.set_features(DescribeView(model, DecodeView(stored)));
  return view;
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
  }
  return report;
}

}  // namespace

v1::Draft MakeDraft(const Upload& upload, const std::shared_ptr<const Model>& model,
                    Gallery& gallery) {
  const Enrollment enrollment = CutOutUpload(upload);
  const std::vector<ChosenView>& views = enrollment.views;

  ReportProgress(upload, "describing the views", kCutOutShare);
  v1::Draft draft;
  draft.set_model_hash(model->hash());
  for (size_t i = 0; i < views.size(); ++i) draft.add_views();
  tbb::parallel_for(0, draft.views_size(),
                    [&](int i) { *draft.mutable_views(i) = ToDraftView(views[i], *model); });

  v1::EnrollmentReport& report = *draft.mutable_report() = ToReport(enrollment);
  if (upload.settings.contact_sheet()) {
    report.set_contact_sheet_jpeg(EncodeJpeg(DrawContactSheet(views)));
  }
  if (!upload.settings.skip_look_alikes()) {
    const std::shared_ptr<const Index> index = LoadIndex(gallery, model);
    for (const DamagedView& view : index->damaged_views())
      report.add_advice("In the gallery, " + DescribeDamage(view.label, view.id) + "; remove it.");
    const std::string label = index->Spell(upload.settings.label()).value_or("");
    for (const LabelScore& other : FindLookAlikes(label, views, model, *index)) {
      v1::LabelScore& message = *report.add_look_alikes();
      message.set_label(other.label);
      message.set_score(other.score);
    }
  }
  ReportProgress(upload, "done", 1);
  return draft;
}

}  // namespace ventral
