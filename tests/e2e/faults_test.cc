#include <sys/resource.h>

#include <csignal>
#include <future>
#include <random>
#include <thread>

#include "core/base/files.h"
#include "core/gallery/sqlite/sqlite.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;
using enum Error::Code;

class Faults : public ServedGallery {
 protected:
  Upload UploadOf(const std::string& label) const {
    Upload upload;
    upload.settings.set_label(label);
    upload.settings.set_max_views(4);
    upload.files = {{video_, std::nullopt}};
    return upload;
  }

  // Once the trainer is at work.
  static void SignalTrainer(const Process& server, int signal) {
    for (const pid_t trainer : server.Children()) kill(trainer, signal);
  }

  void ExpectWholeAndServing() {
    EXPECT_EQ(OpenGallery(gallery_)->Version(), 2);
    EXPECT_EQ(NameOf(kMug), "mug");
    EXPECT_EQ(client_.Enroll(UploadOf("new")).value().views_total(), 4);
  }

  std::string video_ = WriteVideo("turn.mp4", kNewcomer, 24);
};

TEST_F(Faults, ATrainerThatCrashesCostsOnlyItsEnrollment) {
  Upload upload = UploadOf("new");
  upload.on_progress = [&](const auto& /*progress*/) { SignalTrainer(server_, SIGKILL); };
  EXPECT_THAT([&] { client_.Enroll(upload); }, Refuses(kInternal, "crashed"));
  ExpectWholeAndServing();
}

TEST_F(Faults, ATrainerThatHangsIsEndedInTime) {
  const ServerProcess hasty(gallery_, {"--enroll-timeout", "3"});
  Client client(hasty.address());
  Upload upload = UploadOf("new");
  upload.on_progress = [&](const auto& /*progress*/) {
    SignalTrainer(hasty, SIGSTOP);
    EXPECT_EQ(client.Recognize(RequestFor(ComposeScene({.solid = kMug}).bgr)).detections_size(), 1);
  };
  EXPECT_THAT([&] { client.Enroll(upload); }, Refuses(kResourceExhausted, "more than 3 seconds"));
  EXPECT_THAT(hasty.Children(), ::testing::IsEmpty());
  ExpectWholeAndServing();
}

TEST_F(Faults, ACancelledEnrollmentEndsItsTrainer) {
  Upload upload = UploadOf("new");
  upload.on_progress = [&](const auto& /*progress*/) {
    SignalTrainer(server_, SIGSTOP);
    throw Error(kCancelled, "changed my mind");
  };
  EXPECT_THAT([&] { client_.Enroll(upload); }, Refuses(kCancelled, "my mind"));
  EXPECT_TRUE(Eventually([&] { return server_.Children().empty(); }));
  ExpectWholeAndServing();
}

// A limit on the size of files fails writes as a full disk does, and takes no privilege to set.
TEST_F(Faults, AFullDiskRefusesTheChangeUntilThereIsRoomAgain) {
  Upload upload = UploadOf("new");
  upload.settings.set_preview(true);
  upload.confirm = [&] {
    server_.Limit(RLIMIT_FSIZE, fs::file_size(gallery_ + "-wal") + 10'000);
    return true;
  };
  EXPECT_THAT([&] { client_.Enroll(upload); }, Refuses(kResourceExhausted, "disk is full"));
  server_.Limit(RLIMIT_FSIZE, 10'000);
  EXPECT_THAT([&] { client_.Enroll(upload); },
              Refuses(kResourceExhausted, "cannot hold the upload"));
  EXPECT_THAT([&] { client_.DeleteObject("can"); }, Refuses(kResourceExhausted, "disk is full"));
  server_.Limit(RLIMIT_FSIZE, RLIM_INFINITY);
  ExpectWholeAndServing();
}

TEST_F(Faults, CredentialsThatDoNotFitTheDiskLeaveNothingInTheWayOfTheNextTry) {
  const std::string folder = scratch_ / "keys";
  EXPECT_EQ(RunToEnd({"/usr/bin/prlimit", "--fsize=300", ProgramFile("ventral-server"),
                      "credentials", folder})
                .status,
            1);
  EXPECT_FALSE(fs::exists(folder));
  EXPECT_EQ(RunToEnd({"ventral-server", "credentials", folder}).status, 0);
}

TEST_F(Faults, NoOutputOverwritesAnInputByAnyLink) {
  const std::string photo = WriteScene("set/mug/a.jpg", kMug);
  const std::string link = scratch_ / "link.jpg";
  fs::create_hard_link(photo, link);
  const std::string before = ReadFile(photo);
  const std::string set = scratch_ / "set";
  for (const std::vector<std::string>& command : std::vector<std::vector<std::string>>{
           {"ventral", "--server", server_.address(), "recognize", "--output", link, photo},
           {"ventral-trainer", "enroll", "--contact-sheet", link, "new", set + "/mug"},
           {"ventral-trainer", "evaluate", "--gallery", gallery_, "--report", link, set},
           {"ventral-trainer", "evaluate", "--gallery", gallery_, "--report", gallery_, set},
           {"ventral-trainer", "evaluate", "--gallery", gallery_, "--report", gallery_ + "-wal",
            set},
           {"ventral-trainer", "learn", "--out", link, photo}}) {
    EXPECT_THAT(RunToEnd(command).err, ::testing::HasSubstr("would overwrite")) << command[1];
  }
  fs::create_hard_link(photo, scratch_ / "a.annotated.jpg");
  EXPECT_EQ(Ventral({"recognize", "--output", scratch_.path(), photo}).status, 0);
  EXPECT_TRUE(ReadFile(photo) == before);
  ExpectWholeAndServing();
}

TEST_F(Faults, ARetryWithoutAKeyIsNotStoredTwiceEither) {
  client_.Enroll(UploadOf("new"));
  const v1::EnrollmentReceipt retry = client_.Enroll(UploadOf("new")).value();
  EXPECT_TRUE(retry.repeated());
  EXPECT_EQ(retry.views_total(), 4);
  EXPECT_EQ(retry.gallery_version(), 3);
}

TEST_F(Faults, AStopWaitsForNeitherStreamsNorAGalleryThatIsHeld) {
  RecognitionStream open = client_.OpenStream();
  sql::Sqlite other(gallery_, /*writable=*/true);
  other.RunScript("BEGIN IMMEDIATE");
  const auto blocked = std::async(std::launch::async, &Client::DeleteObject, &client_, "can");
  open.Send(RequestFor(ComposeScene({.solid = kMug}).bgr).frame());
  open.Receive();
  server_.Signal(SIGTERM);
  EXPECT_EQ(server_.Wait().status, 0);
  EXPECT_THROW(open.Receive(), Error);
  other.RunScript("COMMIT");
  EXPECT_EQ(OpenGallery(gallery_)->Version(), 2);
}

using Views = std::map<std::string, size_t>;

Views ViewsIn(const std::string& path) {
  const auto gallery = OpenGallery(path);
  Views views;
  for (const ObjectEntry& object : gallery->List().objects) {
    for (const ViewEntry& view : object.views)
      views[object.label] += DecodeView(gallery->ReadView(view.id).value()).bgr.empty() ? 0 : 1;
  }
  return views;
}

// One change, and what it makes of the gallery.
struct Change {
  std::function<void(Client&)> make;
  Views after;
};

// VENTRAL_KILLS sets how many.
TEST_F(Faults, KillsAtRandomMomentsLoseNothingAcknowledgedAndLeaveNoHalfObject) {
  server_.Signal(SIGKILL);
  const char* wanted = std::getenv("VENTRAL_KILLS");
  std::mt19937 random(1);
  Views known = ViewsIn(gallery_);
  int names = 0;
  const auto choose = [&](int kind) {
    const std::string fresh = std::to_string(++names);
    const std::string some = std::next(known.begin(), random() % known.size())->first;
    Change change{[=](Client& client) { client.DeleteObject(some); }, known};
    if (kind == 0 || known.size() < 2) {
      change.make = [upload = UploadOf(fresh)](Client& client) { client.Enroll(upload); };
      change.after[fresh] = 4;
      return change;
    }
    if (kind == 1) change.make = [=](Client& client) { client.RenameObject(some, fresh); };
    if (kind == 1) change.after[fresh] = known[some];
    change.after.erase(some);
    return change;
  };

  std::array<std::chrono::duration<double>, 3>
      usual{};                    // So that kills fall all through each kind.
  std::array<int, 3> outcomes{};  // Acknowledged, made unheard, not made.
  for (int round = -3; round < (wanted != nullptr ? std::stoi(wanted) : 20); ++round) {
    const int kind = (round + 3) % 3;
    const Change change = choose(known.size() > 6 && kind == 0 ? 2 : kind);
    ServerProcess server(gallery_);
    Client client(server.address());
    (void)client.GetServerInfo();
    const auto start = std::chrono::steady_clock::now();
    auto call = std::async(std::launch::async, change.make, std::ref(client));
    if (round < 0) {
      call.wait();
      usual[kind] = std::chrono::steady_clock::now() - start;
    }
    // Most fall near the end, where the change is written.
    std::this_thread::sleep_until(start + usual[kind] * 1.3 *
                                              std::sqrt(std::uniform_real_distribution()(random)));
    server.Signal(SIGKILL);
    server.Wait();
    const bool acknowledged = !::testing::Value([&] { call.get(); }, ::testing::Throws<Error>());

    const Views found = ViewsIn(gallery_);
    ASSERT_TRUE(found == change.after || (found == known && !acknowledged))
        << "round " << round << ", acknowledged " << acknowledged
        << ::testing::PrintToString(std::tie(known, change.after, found));
    ASSERT_EQ(std::distance(fs::directory_iterator(server.folder().path()), {}), 2)
        << "only its output may be left";
    if (round >= 0) ++outcomes[acknowledged ? 0 : found == known ? 2 : 1];
    known = found;
  }
  std::cout << outcomes[0] << " acknowledged, " << outcomes[1] << " made but unheard, "
            << outcomes[2] << " not made\n";
}

}  // namespace
}  // namespace ventral::testing
