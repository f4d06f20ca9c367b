#include <httplib.h>

#include <csignal>
#include <future>
#include <nlohmann/json.hpp>

#include "core/gallery/sqlite/sqlite.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class Monitoring : public ServedGallery {
 protected:
  void Start(std::vector<std::string> flags = {}) {
    flags.insert(flags.begin(), {"ventral-server", "--gallery", gallery_, "--listen", "127.0.0.1:0",
                                 "--monitor", "127.0.0.1:0", "--log-json"});
    monitored_.emplace(flags);
    ASSERT_TRUE(Eventually([&] { return Log().find('\n') != std::string::npos; }));
    const std::string said = nlohmann::json::parse(Log().substr(0, Log().find('\n'))).at("message");
    http_.emplace(said.substr(said.find("http://")));
  }

  std::string Address() { return monitored_->FirstLine().substr(std::size("Listening on")); }
  std::string Log() const { return monitored_->folder().Read("stderr"); }
  std::string Metrics() { return http_->Get("/metrics")->body; }

  std::optional<Process> monitored_;
  std::optional<httplib::Client> http_;
};

TEST_F(Monitoring, AServerIsAliveWhileItLoadsAndReadyOnlyAfter) {
  sql::Sqlite other(gallery_, /*writable=*/true);
  other.RunScript(
      "DELETE FROM features; BEGIN IMMEDIATE");  // The server waits to cache them again.
  server_.Signal(SIGKILL);
  Start();
  EXPECT_EQ(http_->Get("/livez")->status, 200);
  EXPECT_EQ(http_->Get("/readyz")->status, 503);
  other.RunScript("COMMIT");
  Address();
  EXPECT_EQ(http_->Get("/readyz")->status, 200);
  EXPECT_EQ(http_->Get("/gallery.db")->status, 404);
}

TEST_F(Monitoring, MetricsCountWhatHappenedNameNoObjectAndPassPromtool) {
  Start({"--camera", "door \"1\"=absent.mp4"});
  Client client(Address());
  ASSERT_EQ(client.Recognize(RequestFor(ComposeScene({.solid = kMug}).bgr)).detections_size(), 1);
  EXPECT_THAT([&] { client.DeleteObject("a \"cup\""); }, Refuses(Error::Code::kNotFound, "cup"));
  const std::string metrics = Metrics();
  for (const char* line :
       {"ventral_frames_total 1\n", "ventral_frames_dropped_total 0\n", "ventral_queue_depth 0\n",
        "ventral_gallery_version 2\n", "ventral_stage_seconds_count{stage=\"v4\"} 1\n",
        "ventral_errors_total{code=\"NOT_FOUND\"} 1\n",
        R"(ventral_camera_frames_damaged_total{camera="door \"1\""} 0)",
        R"(ventral_camera_state{camera="door \"1\"",state="retrying"} 1)"}) {
    EXPECT_THAT(metrics, HasSubstr(line));
  }
  EXPECT_THAT(metrics, Not(::testing::AnyOf(HasSubstr("mug"), HasSubstr("cup"))));
  const Outcome checked =
      RunToEnd({"/bin/sh", "-c", R"("$0" check metrics <"$1")", SourceFile("build/tools/promtool"),
                scratch_.Write("metrics", metrics)});
  EXPECT_EQ(checked.status, 0) << checked.err;

  std::istringstream lines(Log());
  std::string last;
  for (std::string line; std::getline(lines, line);)
    last = nlohmann::json::parse(line).at("message");
  EXPECT_THAT(last, HasSubstr("a \"cup\""));
}

TEST_F(Monitoring, RequestsThatExpireAreNotWorkedOn) {
  Start({"--threads", "1"});
  const Client impatient(Address(), std::chrono::milliseconds(300));
  ASSERT_TRUE(impatient.WaitUntilReady(std::chrono::minutes(1)));
  v1::RecognizeRequest slow = RequestFor(ComposeScene({.solid = kMug, .frame = {1280, 960}}).bgr);
  slow.mutable_options()->set_min_size(24);
  std::vector<std::future<v1::RecognizeResponse>> calls(40);
  for (auto& call : calls)
    call = std::async(std::launch::async, &Client::Recognize, &impatient, slow);
  calls.clear();
  ASSERT_EQ(
      Client(Address()).Recognize(RequestFor(ComposeScene({.solid = kMug}).bgr)).detections_size(),
      1);
  EXPECT_THAT(Metrics(), ::testing::ContainsRegex("\nventral_frames_total [1-9]\n.*CANCELLED"));
}

TEST_F(Monitoring, APortInUseIsAnError) {
  const Outcome outcome =
      RunToEnd({"ventral-server", "--listen", "127.0.0.1:0", "--monitor", server_.address()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("in use"));
}

}  // namespace
}  // namespace ventral::testing
