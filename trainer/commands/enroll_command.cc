#include "trainer/commands/enroll_command.h"

#include <iostream>

#include "client/terminal/terminal.h"
#include "core/base/files.h"
#include "core/media/image.h"
#include "trainer/commands/destination_flags.h"
#include "trainer/commands/enrollment_text.h"
#include "trainer/commands/hint_flags.h"

namespace ventral {
namespace {

struct EnrollArguments {
  DestinationOptions destination;
  std::string label;
  std::vector<std::string> inputs;
  std::vector<std::string> boxes;
  std::vector<std::string> points;
  std::vector<int> leave_out;
  std::optional<int> max_views;
  std::string contact_sheet;
  std::string key;
  std::optional<std::string> camera;
  std::optional<float> seconds;
  bool as_video = false;
  bool preview = false;
  bool dry_run = false;
};

Upload ToUpload(const EnrollArguments& a) {
  Upload upload;
  upload.settings.set_label(a.label);
  upload.settings.set_idempotency_key(a.key);
  upload.settings.set_preview(a.preview || a.dry_run || !a.leave_out.empty());
  upload.settings.set_stills_as_video(a.as_video);
  upload.settings.set_contact_sheet(!a.contact_sheet.empty());
  if (a.max_views) upload.settings.set_max_views(*a.max_views);
  for (const std::string& input : a.inputs) {
    for (UploadFile& file : ListUploadFiles(input)) upload.files.push_back(std::move(file));
  }
  if (a.camera) {
    v1::CameraRecording& recording = upload.recording.emplace();
    recording.set_camera(*a.camera);
    if (a.seconds) recording.set_seconds(*a.seconds);
  } else if (a.inputs.empty()) {
    throw CLI::RequiredError("INPUT or --camera");
  }
  AddHints(a.boxes, a.points, upload);
  return upload;
}

// Whether to store them. Numbers in place of a yes are added to `leave_out`.
bool AskAboutViews(std::vector<int>& leave_out) {
  const std::string answer = Ask("Store these views? [y/N, or the numbers of those to leave out]");
  const std::vector<int> numbers = ParseNumbers(answer).value_or(std::vector<int>());
  leave_out.insert(leave_out.end(), numbers.begin(), numbers.end());
  return IsYes(answer) || !numbers.empty();
}

void RunEnroll(const EnrollArguments& a) {
  Upload upload = ToUpload(a);
  std::vector<std::filesystem::path> read = FilesOf(a.destination);
  for (const UploadFile& file : upload.files) read.push_back(file.path);
  RefuseToOverwrite("--contact-sheet", a.contact_sheet, read);
  bool sheet_written = true;
  upload.on_progress = ShowProgress;
  upload.on_report = [&](const v1::EnrollmentReport& report) {
    std::cout << DescribeReport(report) << std::flush;
    if (a.contact_sheet.empty()) return;
    // A server may be storing the views by now, so go on to learn whether it did.
    sheet_written = Attempt(a.contact_sheet, [&] {
      WriteImage(a.contact_sheet, DecodeImage(report.contact_sheet_jpeg()).bgr);
    });
  };
  std::vector<int> leave_out = a.leave_out;
  upload.confirm = [&] {
    return !a.dry_run && (!a.preview || (IsInteractive() && AskAboutViews(leave_out)));
  };
  upload.leave_out = [&] { return leave_out; };
  const auto receipt = OpenDestination(a.destination)->Enroll(upload);
  std::cout << (receipt ? DescribeReceipt(a.label, *receipt) : "Nothing was stored.\n");
  if (!sheet_written) throw CLI::RuntimeError(1);
}

}  // namespace

void AddEnrollCommand(CLI::App& app) {
  const auto a = std::make_shared<EnrollArguments>();
  auto* command = app.add_subcommand("enroll", "Teach one object, or add views to it");
  command->add_option("LABEL", a->label, "The object's name")->required();
  command->add_option("INPUT", a->inputs, "Videos of it turning, stills, or folders of them");
  AddDestinationFlags(*command, a->destination);
  auto* camera =
      command->add_option("--camera", a->camera, "Record it with this camera of the server")
          ->needs("--server");
  command->add_option("--seconds", a->seconds, "How long to record (default 8)")->needs(camera);
  command
      ->add_option("--box", a->boxes,
                   "Around it, by default in each still and first frame; can be repeated")
      ->type_name("[FILE:][FRAME:]X,Y,W,H")
      ->allow_extra_args(false);
  command->add_option("--point", a->points, "On it, in the same way")
      ->type_name("[FILE:][FRAME:]X,Y")
      ->allow_extra_args(false);
  command->add_flag("--as-video", a->as_video, "Take the stills as the frames of one video");
  command
      ->add_option("--leave-out", a->leave_out,
                   "Do not store the views with these numbers on the contact sheet")
      ->type_name("NUMBER,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_option("--max-views", a->max_views, "The most views to keep (default 36)");
  command->add_option("--contact-sheet", a->contact_sheet, "Write a JPEG or PNG of the cut-outs");
  command->add_flag("--preview", a->preview, "Report, then ask on the terminal before storing");
  command->add_flag("--dry-run", a->dry_run, "Report, and store nothing");
  command->add_option("--key", a->key, "Makes a retry safe: the same key is never stored twice");
  command->callback([a] { RunEnroll(*a); });
}

}  // namespace ventral
