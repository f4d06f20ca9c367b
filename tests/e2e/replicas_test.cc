#include <csignal>
#include <deque>
#include <set>
#include <thread>

#include "tests/e2e/served_gallery.h"
#include "tests/support/servers/postgres_server.h"

namespace ventral::testing {
namespace {

using ::testing::Throws;
using ::testing::Value;

class Replicas : public ServedGallery {
 protected:
  Replicas() {
    std::string addresses;
    for (int i = 0; i < 3; ++i)
      addresses += (i > 0 ? "," : "") + replicas_.emplace_back(url_).address();
    balanced_.emplace(addresses);
    balanced_->ImportObject(client_.ExportObject("mug"));
  }

  static bool Sees(const ServerProcess& replica, uint64_t solid) {
    return Client(replica.address())
               .Recognize(RequestFor(ComposeScene({.solid = solid}).bgr))
               .detections_size() == 1;
  }

  // Runs `faults` while four callers ask about the mug, and fails if any of their calls does.
  void UnderLoad(const std::function<void(const std::function<void()>& let_calls_pass)>& faults) {
    for (const ServerProcess& replica : replicas_)
      ASSERT_TRUE(Eventually([&] { return Sees(replica, kMug); }));
    v1::RecognizeRequest request;  // Larger than what gRPC keeps for a retry by default.
    request.mutable_frame()->set_image(EncodeJpeg(ComposeScene({.solid = kMug}).bgr) +
                                       std::string(400'000, '\0'));
    std::atomic<int> calls = 0;
    std::vector<std::jthread> callers(4);
    for (std::jthread& caller : callers) {
      caller = std::jthread([&](const std::stop_token& stop) {
        for (; !stop.stop_requested(); ++calls)
          EXPECT_NO_THROW(
              EXPECT_EQ(balanced_->Recognize(request).detections().at(0).label(), "mug"));
      });
    }
    const auto let_calls_pass = [&] {
      Await("calls", [&, until = calls + 30] { return calls >= until; });
    };
    let_calls_pass();
    faults(let_calls_pass);
    let_calls_pass();
  }

  PostgresServer postgres_;
  std::string url_ = postgres_.NewDatabase();
  std::deque<ServerProcess> replicas_;
  std::optional<Client> balanced_;
};

TEST_F(Replicas, AnObjectEnrolledThroughOneIsRecognizedByAll) {
  ASSERT_EQ(RunToEnd({"ventral-trainer", "enroll", "--server", replicas_[1].address(), "new",
                      WriteVideo("turn.mp4", kNewcomer)})
                .err,
            "");
  for (const ServerProcess& replica : replicas_)
    EXPECT_TRUE(Eventually([&] { return Sees(replica, kNewcomer); }));
}

TEST_F(Replicas, KillingOrStoppingOneUnderLoadFailsNoRequest) {
  UnderLoad([&](const auto& let_calls_pass) {
    replicas_[0].Signal(SIGKILL);
    let_calls_pass();
    replicas_[2].Signal(SIGTERM);
  });
}

TEST_F(Replicas, StoppingOneFailsNoEnrollmentThatItWasWorkingOn) {
  Upload upload;
  upload.settings.set_label("new");
  upload.files = {{WriteVideo("turn.mp4", kNewcomer), std::nullopt}};
  int stopped = 0;
  upload.on_progress = [&](const auto& /*progress*/) {
    for (ServerProcess& replica : replicas_) {
      if (stopped > 0 || replica.Children().empty()) continue;
      kill(replica.Children().at(0), SIGSTOP);
      replica.Signal(SIGTERM);
      ++stopped;
    }
  };
  EXPECT_GT(balanced_->Enroll(upload).value().views_total(), 0);
  EXPECT_EQ(stopped, 1);
}

TEST_F(Replicas, ACrashOfTheDatabaseStopsOnlyChangesAndLosesNone) {
  v1::StoredObject object = client_.ExportObject("can");
  object.mutable_views()->DeleteSubrange(2, 6);
  std::set<std::string> acknowledged = {"mug"};
  std::atomic<int> stored = 0;
  UnderLoad([&](const auto& let_calls_pass) {
    const std::jthread enroller([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        object.set_label(std::to_string(stored));
        if (Value([&] { balanced_->ImportObject(object); }, Throws<Error>())) continue;
        acknowledged.insert(object.label());
        ++stored;
      }
    });
    ASSERT_TRUE(Eventually([&] { return stored >= 3; }));
    postgres_.Crash();
    EXPECT_THAT([&] { balanced_->DeleteObject("mug"); },
                Refuses(Error::Code::kUnavailable, "database cannot be reached"));
    let_calls_pass();
    postgres_.Start();
    EXPECT_TRUE(Eventually([&, until = stored + 3] { return stored >= until; }));
  });
  for (const ServerProcess& replica : replicas_) {
    EXPECT_TRUE(Eventually([&] {
      std::set<std::string> listed;
      const v1::ListObjectsResponse list = Client(replica.address()).ListObjects();
      for (const v1::ObjectSummary& entry : list.objects()) listed.insert(entry.label());
      return std::ranges::includes(listed, acknowledged);
    }));
    EXPECT_THAT(replica.folder().Read("stderr"),
                ::testing::Not(::testing::HasSubstr(PostgresServer::kPassword)));
  }
}

}  // namespace
}  // namespace ventral::testing
