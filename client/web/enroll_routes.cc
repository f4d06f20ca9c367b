#include <condition_variable>
#include <map>
#include <mutex>

#include "client/web/routes.h"
#include "core/base/at_exit.h"

namespace ventral {
namespace {

constexpr std::chrono::milliseconds kDecisionHeartbeat(500);

// Carries "keep" from the request that says it to the preview that waits for it. A page discards
// by leaving.
class Decisions {
 public:
  void Keep(const std::string& ticket) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.contains(ticket)) waiting_[ticket] = true;
    changed_.notify_all();
  }

  // The ticket counts for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<void> Expect(const std::string& ticket) {
    const std::scoped_lock lock(mutex_);
    waiting_[ticket] = false;
    return AtExit([this, ticket] {
      const std::scoped_lock lock(mutex_);
      waiting_.erase(ticket);
    });
  }

  bool WaitABit(const std::string& ticket) {
    std::unique_lock lock(mutex_);
    return changed_.wait_for(lock, kDecisionHeartbeat, [&] { return waiting_[ticket]; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, bool> waiting_;
};

Upload ToUpload(const httplib::Request& request) {
  Upload upload;
  upload.settings.set_label(request.get_param_value("label"));
  upload.settings.set_idempotency_key(request.get_param_value("ticket"));
  upload.settings.set_preview(true);
  upload.settings.set_contact_sheet(true);
  if (request.has_param("camera")) {
    upload.recording.emplace().set_camera(request.get_param_value("camera"));
    upload.recording->set_seconds(std::stof(request.get_param_value("seconds")));
  } else {
    upload.files = {{request.get_param_value("name"), std::nullopt, request.body}};
  }
  return upload;
}

void Conduct(Client& client, Upload& upload, Decisions& decisions, Lines& lines) {
  const std::string& ticket = upload.settings.idempotency_key();
  const auto expected = decisions.Expect(ticket);
  v1::EnrollResponse step;
  upload.on_progress = [&](const v1::EnrollmentProgress& progress) {
    *step.mutable_progress() = progress;
    lines.Send(step);
  };
  upload.on_report = [&](const v1::EnrollmentReport& report) {
    *step.mutable_report() = report;
    lines.Send(step);
  };
  upload.confirm = [&] {
    while (!decisions.WaitABit(ticket)) lines.Heartbeat();
    return true;
  };
  *step.mutable_receipt() = client.Enroll(upload).value();
  lines.Send(step);
}

}  // namespace

void AddEnrollRoutes(httplib::Server& server, Client& client) {
  const auto decisions = std::make_shared<Decisions>();
  server.Post("/api/enroll", [&client, decisions](const auto& request, auto& response) {
    ReplyWithLines([&client, decisions, upload = std::make_shared<Upload>(ToUpload(request))](
                       Lines& lines) { Conduct(client, *upload, *decisions, lines); },
                   response);
  });
  server.Post("/api/keep", [decisions](const auto& request, auto& response) {
    decisions->Keep(request.get_param_value("ticket"));
    Reply(v1::PreviewDecision(), response);
  });
}

}  // namespace ventral
