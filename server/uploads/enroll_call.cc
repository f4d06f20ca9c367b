#include "server/uploads/enroll_call.h"

#include <spdlog/spdlog.h>

#include <thread>

#include "core/base/sleep.h"
#include "core/base/text.h"
#include "server/uploads/recording.h"
#include "server/uploads/spool.h"
#include "server/uploads/trainer_process.h"
#include "trainer/enrollment/draft_messages.h"
#include "trainer/enrollment/input_digest.h"

namespace ventral {
namespace {

// For the upload, the work and a person's decision together. A silent client would otherwise hold
// one of the few enrollment slots for good.
constexpr std::chrono::minutes kCallTimeLimit(30);

v1::EnrollRequest ReadStep(EnrollStream& stream) {
  v1::EnrollRequest request;
  if (!stream.Read(&request)) {
    throw Error(Error::Code::kInvalidArgument, "the upload stopped before upload_end");
  }
  return request;
}

v1::TrainerJob ReadSettings(EnrollStream& stream, const TrainerSetup& trainer) {
  const v1::EnrollRequest request = ReadStep(stream);
  if (!request.has_settings()) {
    throw Error(Error::Code::kInvalidArgument, "the first message must be the settings");
  }
  ValidateSettings(request.settings());
  v1::TrainerJob job;
  *job.mutable_settings() = request.settings();
  job.set_model_path(trainer.model);
  job.set_dinov2_folder(trainer.dinov2);
  job.set_gallery_location(trainer.gallery);
  job.set_memory_bytes(trainer.turns->bytes_each());
  return job;
}

// Returns the digest of the input.
std::string ReadFiles(EnrollStream& stream, const v1::EnrollmentSettings& settings,
                      Cameras& cameras, Spool& spool) {
  InputDigest digest(settings);
  const auto report_recording = [&](float share) {
    v1::EnrollResponse response;
    response.mutable_progress()->set_stage("recording");
    response.mutable_progress()->set_fraction(share);
    return stream.Write(response);
  };
  for (auto step = ReadStep(stream); !step.has_upload_end(); step = ReadStep(stream)) {
    if (step.has_file()) {
      spool.StartFile(step.file());
      digest.StartFile(step.file());
    } else if (step.has_chunk()) {
      spool.Append(step.chunk());
      digest.Append(step.chunk());
    } else if (step.has_recording()) {
      Record(step.recording(), cameras, spool, report_recording);
      digest.Record(step.recording());
    } else {
      throw Error(Error::Code::kInvalidArgument,
                  "expected a file, a chunk, a recording or upload_end");
    }
  }
  return digest.Finish();
}

v1::PreviewDecision ReadDecision(EnrollStream& stream) {
  v1::EnrollRequest request;
  if (!stream.Read(&request)) return {};
  if (!request.has_decision()) throw Error(Error::Code::kInvalidArgument, "expected a decision");
  return request.decision();
}

// Tells the client of progress and of the result.
v1::Draft MakeDraft(grpc::ServerContext& context, EnrollStream& stream, const TrainerSetup& trainer,
                    Spool& spool) {
  v1::EnrollResponse response;
  const auto pass_on = [&](const v1::EnrollmentProgress& progress) {
    *response.mutable_progress() = progress;
    stream.Write(response);
  };
  const auto abandoned = [&] { return context.IsCancelled(); };
  const auto turn = trainer.turns->Await(abandoned);
  v1::Draft draft =
      RunTrainerJob(trainer.program, spool.Finish(), trainer.time_limit, pass_on, abandoned);
  *response.mutable_report() = draft.report();
  stream.Write(response);
  return draft;
}

}  // namespace

void ServeEnroll(grpc::ServerContext& context, EnrollStream& stream, const TrainerSetup& trainer,
                 Cameras& cameras, Gallery& gallery, LiveIndex& index) {
  const std::jthread watchdog([&context](const std::stop_token& stop) {
    if (SleepUnlessStopped(kCallTimeLimit, stop)) context.TryCancel();
  });
  const v1::TrainerJob job = ReadSettings(stream, trainer);
  const v1::EnrollmentSettings& settings = job.settings();
  Spool spool(job);
  const Addition addition = ToAddition(settings, ReadFiles(stream, settings, cameras, spool));
  std::optional<Receipt> receipt = gallery.FindReceipt(addition);

  if (!receipt) {
    const v1::Draft draft = MakeDraft(context, stream, trainer, spool);
    const v1::PreviewDecision decision =
        settings.preview() ? ReadDecision(stream) : v1::PreviewDecision();
    if ((settings.preview() && !decision.commit()) || context.IsCancelled()) return;
    receipt = gallery.Add(WithViews(addition, draft, decision));
    spdlog::info("enrolled {} of \"{}\"", Counted(receipt->views_added, "view"), settings.label());
  }
  index.Refresh();
  v1::EnrollResponse response;
  *response.mutable_receipt() = ToMessage(*receipt);
  stream.Write(response);
}

}  // namespace ventral
