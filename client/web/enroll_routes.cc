#include <condition_variable>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>

#include "client/web/routes.h"
#include "core/base/at_exit.h"

namespace ventral {
namespace {

constexpr std::chrono::milliseconds kDecisionHeartbeat(500);

// Carries "keep" from the request that says it to the preview that waits for it. A page discards
// by leaving.
class Decisions {
 public:
  void Keep(const std::string& ticket, v1::PreviewDecision decision) {
    const std::scoped_lock lock(mutex_);
    if (!waiting_.contains(ticket))
      throw Error(Error::Code::kNotFound, "these cut-outs are no longer waiting to be kept");
    waiting_[ticket] = std::move(decision);
    changed_.notify_all();
  }

  // The ticket counts for as long as the result is kept.
  [[nodiscard]] std::shared_ptr<void> Expect(const std::string& ticket) {
    const std::scoped_lock lock(mutex_);
    waiting_[ticket].reset();
    return AtExit([this, ticket] {
      const std::scoped_lock lock(mutex_);
      waiting_.erase(ticket);
    });
  }

  std::optional<v1::PreviewDecision> WaitABit(const std::string& ticket) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, kDecisionHeartbeat, [&] { return waiting_[ticket].has_value(); });
    return waiting_[ticket];
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<std::string, std::optional<v1::PreviewDecision>> waiting_;
};

struct Lesson {
  // The body has EnrollmentSettings as `settings`, and `files`: each an EnrollmentFile as `header`,
  // with the `id` that it is held by.
  Lesson(const std::string& body, HeldFiles& files) {
    const nlohmann::json json = nlohmann::json::parse(body);
    FromJson(json.at("settings").dump(), upload.settings);
    upload.settings.set_preview(true);
    upload.settings.set_view_pictures(true);
    for (const nlohmann::json& entry : json.at("files")) {
      const auto header = Parsed<v1::EnrollmentFile>(entry.at("header").dump());
      const HeldFile& file = *held.emplace_back(files.Find(entry.at("id")));
      upload.files.push_back({file.file().path(),
                              std::nullopt,
                              std::nullopt,
                              header.skip_if_unreadable(),
                              {header.hints().begin(), header.hints().end()},
                              file.name()});
    }
  }

  Upload upload;
  std::vector<std::shared_ptr<HeldFile>> held;
};

void Conduct(Client& client, Upload& upload, Decisions& decisions, Lines& lines) {
  const std::string& ticket = upload.settings.idempotency_key();
  const auto expected = decisions.Expect(ticket);
  v1::EnrollResponse step;
  std::optional<v1::PreviewDecision> decision;
  upload.on_progress = [&](const v1::EnrollmentProgress& progress) {
    *step.mutable_progress() = progress;
    lines.Send(step);
  };
  upload.on_report = [&](const v1::EnrollmentReport& report) {
    *step.mutable_report() = report;
    lines.Send(step);
  };
  upload.confirm = [&] {
    while (!(decision = decisions.WaitABit(ticket))) lines.Heartbeat();
    return true;
  };
  upload.leave_out = [&] {
    return std::vector(decision.value().leave_out().begin(), decision.value().leave_out().end());
  };
  const std::optional<v1::EnrollmentReceipt> receipt = client.Enroll(upload);
  if (!receipt) throw Error(Error::Code::kUnavailable, "the server ended the enrollment");
  *step.mutable_receipt() = *receipt;
  lines.Send(step);
}

}  // namespace

void AddEnrollRoutes(httplib::Server& server, Client& client, HeldFiles& files) {
  const auto decisions = std::make_shared<Decisions>();
  server.Post("/api/enroll", [&, decisions](const auto& request, auto& response) {
    ReplyWithLines([&client, decisions, lesson = std::make_shared<Lesson>(request.body, files)](
                       Lines& lines) { Conduct(client, lesson->upload, *decisions, lines); },
                   response);
  });
  server.Post("/api/keep", [decisions](const httplib::Request& request, auto& response) {
    const auto decision = Parsed<v1::PreviewDecision>(request.body);
    decisions->Keep(request.get_param_value("ticket"), decision);
    Reply(decision, response);
  });
}

}  // namespace ventral
