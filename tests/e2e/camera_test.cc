#include <httplib.h>

#include <future>
#include <thread>

#include "core/base/at_exit.h"
#include "proto/cpp/timestamp.h"
#include "tests/e2e/served_gallery.h"
#include "tests/support/servers/rtsp_server.h"
#include "tests/support/servers/scripted_camera.h"

namespace ventral::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::chrono::minutes kSightingLimit(2);  // It takes seconds, also on busy cores.

// The fixture's own server has no camera; a second one on the same gallery has.
class ServerCameras : public ServedGallery {
 protected:
  void Serve(std::vector<std::string> flags) {
    watcher_.emplace(camera_server_.emplace(gallery_, std::move(flags)).address());
  }

  v1::CameraStatus StatusOf(const std::string& name) const {
    const auto cameras = watcher_->ListCameras().cameras();
    return *std::ranges::find(cameras, name, &v1::CameraStatus::name);
  }

  bool Reaches(const std::string& name, v1::CameraState state) const {
    return Eventually([&] { return StatusOf(name).state() == state; });
  }

  // The first label in a frame that arrives after this call, or else the camera's status.
  std::string NextSeen(const std::string& name) const {
    const auto asked = std::chrono::system_clock::now();
    CameraWatch watch = watcher_->WatchCamera(name);
    auto label = std::async(std::launch::async, [&] {
      for (;;) {
        const v1::CameraResult result = watch.Receive().result();
        if (result.detections_size() > 0 && ToTime(result.frame().timestamp()) > asked)
          return result.detections(0).label();
      }
    });
    if (label.wait_for(kSightingLimit) == std::future_status::ready) return label.get();
    watch.Cancel();
    return StatusOf(name).ShortDebugString();
  }

  static Outcome AwaitEnd(Process& process) {
    if (!Eventually([&] { return !process.Running(); })) process.Signal(SIGKILL);
    return process.Wait();
  }

  // Unlike RunToEnd, it kills a program that hangs.
  static Outcome RunWithDeadline(const std::vector<std::string>& command) {
    Process process(command);
    return AwaitEnd(process);
  }

  std::string StopAndReadLog() {
    camera_server_->Signal(SIGTERM);
    const Outcome outcome = AwaitEnd(*camera_server_);
    EXPECT_EQ(outcome.status, 0);
    return outcome.out + outcome.err;
  }

  std::optional<ServerProcess> camera_server_;
  std::optional<Client> watcher_;
};

TEST_F(ServerCameras, AnRtspCameraComesBackAfterBeingAbsentFrozenAndKilled) {
  RtspServer rtsp(WriteScene("mug.jpg", kMug));
  rtsp.Kill();
  Serve({"--camera", "door=" + rtsp.Url(), "--camera", "bench=" + WriteVideo("can.mp4", kCan)});
  const auto expect_only_the_door_down = [&] {
    EXPECT_TRUE(Reaches("door", v1::CAMERA_STATE_RETRYING));
    EXPECT_THAT([&] { (void)watcher_->GetCameraResult("door"); },
                Refuses(Error::Code::kUnavailable, "no current frame"));
    EXPECT_EQ(NextSeen("bench"), "can");
    EXPECT_EQ(watcher_->Recognize(RequestFor(ComposeScene({.solid = kMug}).bgr)).detections_size(),
              1);
  };
  expect_only_the_door_down();
  rtsp.Start();
  EXPECT_EQ(NextSeen("door"), "mug");

  rtsp.Freeze();
  expect_only_the_door_down();
  rtsp.Thaw();
  EXPECT_EQ(NextSeen("door"), "mug");

  rtsp.Kill();
  expect_only_the_door_down();
  rtsp.Start();
  EXPECT_EQ(NextSeen("door"), "mug");
  const Outcome local = RunWithDeadline(
      {"ventral", "--server", server_.address(), "watch", "--frames", "3", rtsp.Url()});
  EXPECT_THAT(local.out, ::testing::AllOf(HasSubstr(R"("label":"mug")"),
                                          Not(HasSubstr(RtspServer::kPassword))));

  rtsp.Freeze();  // A hung camera does not hold up a stop.
  EXPECT_THAT(StopAndReadLog(), Not(HasSubstr(RtspServer::kPassword)));
}

TEST_F(ServerCameras, DamagedFramesAreCountedNotSearchedAndEndTheConnectionIfTheyLast) {
  RtspServer rtsp(WriteScene("mug.jpg", kMug));
  Serve({"--camera", "door=" + rtsp.Url()});
  ASSERT_EQ(NextSeen("door"), "mug");
  rtsp.Damage();
  ASSERT_TRUE(Eventually([&] { return StatusOf("door").error().ends_with("frames are damaged"); }));
  const v1::CameraStatus before = StatusOf("door");
  EXPECT_GT(before.frames_damaged(), 0);
  ASSERT_TRUE(
      Eventually([&] { return StatusOf("door").frames_damaged() > before.frames_damaged() + 2; }));
  EXPECT_EQ(StatusOf("door").frames_searched(), before.frames_searched());
  EXPECT_THAT(
      RunWithDeadline({"ventral", "--server", camera_server_->address(), "cameras", "--json"}).out,
      ::testing::ContainsRegex(R"("frames_damaged":[1-9])"));
  rtsp.Mend();
  EXPECT_EQ(NextSeen("door"), "mug");
}

TEST_F(ServerCameras, ACamerasOwnCertificateIsRefusedUntilItIsPinned) {
  const CameraCertificate certificate;
  const RtspServer rtsp(WriteScene("mug.jpg", kMug), {.certificate = certificate.file()});
  Serve(
      {"--camera", "door=" + rtsp.Url(), "--camera", "unpinned=" + rtsp.Url(), "--config",
       scratch_.Write("ventral.toml", "camera-pin = ['door=" + certificate.Fingerprint() + "']")});
  EXPECT_EQ(NextSeen("door"), "mug");
  EXPECT_TRUE(Eventually(
      [&] { return StatusOf("unpinned").error().ends_with(certificate.Fingerprint()); }));
  EXPECT_THAT(StopAndReadLog(), HasSubstr("--camera-pin NAME=FINGERPRINT"));
  EXPECT_THAT(
      RunWithDeadline({"ventral-server", "--listen", "127.0.0.1:0", "--camera",
                       "door=" + rtsp.Url(), "--camera-pin", "dor=" + certificate.Fingerprint()})
          .err,
      HasSubstr("the NAME of a --camera"));
}

TEST_F(ServerCameras, APasswordAppearsInNoStateLogOrError) {
  const RtspServer rtsp(WriteScene("mug.jpg", kMug));
  Serve({"--camera", "wrong=" + rtsp.Url("swordfish"), "--camera",
         "bare=robot:swordfish@127.0.0.1/live"});
  ASSERT_TRUE(Reaches("wrong", v1::CAMERA_STATE_RETRYING) &&
              Reaches("bare", v1::CAMERA_STATE_RETRYING));
  EXPECT_THAT(StatusOf("wrong").error(), HasSubstr("401"));
  std::string told = watcher_->ListCameras().DebugString();
  told += StopAndReadLog();
  for (const std::string& words :
       {rtsp.Url("swordfish") + "?a=b", std::string("door=rstp://robot:swordfish@127.0.0.1")}) {
    for (const char* flag : {"--camera", "--cammera"}) {
      const Outcome refused =
          RunWithDeadline({"ventral-server", "--listen", "127.0.0.1:0", flag, words});
      EXPECT_NE(refused.status, 0);
      told += refused.err;
    }
  }
  EXPECT_THAT(told, Not(HasSubstr("swordfish")));
}

TEST_F(ServerCameras, AnMjpegCameraThatFallsSilentStopsBeingCurrent) {
  const std::string jpeg = EncodeJpeg(ComposeScene({.solid = kMug}).bgr);
  const std::string part =
      "--cut\r\nContent-Type: image/jpeg\r\nContent-Length: " + std::to_string(jpeg.size()) +
      "\r\n\r\n" + jpeg + "\r\n";
  std::atomic<bool> silent = false;
  httplib::Server mjpeg;
  mjpeg.Get("/", [&](const auto& /*request*/, httplib::Response& response) {
    response.set_content_provider("multipart/x-mixed-replace; boundary=cut",
                                  [&](size_t /*offset*/, httplib::DataSink& sink) {
                                    std::this_thread::sleep_for(std::chrono::milliseconds(100));
                                    return silent || sink.write(part.data(), part.size());
                                  });
  });
  const int port = mjpeg.bind_to_any_port("127.0.0.1");
  const std::jthread serving([&] { mjpeg.listen_after_bind(); });
  const auto stop = AtExit([&] { mjpeg.stop(); });
  // As Notepad saves it.
  Serve({"--config", scratch_.Write("ventral.toml",
                                    "\xEF\xBB\xBF"
                                    "camera = [\r\n  'hall=http://127.0.0.1:" +
                                        std::to_string(port) + "/',\r\n]\r\n")});

  EXPECT_EQ(NextSeen("hall"), "mug");
  EXPECT_EQ(DecodeImage(watcher_->GetCameraResult("hall", /*include_frame=*/true).jpeg()).bgr.cols,
            320);
  EXPECT_EQ(watcher_->GetCameraResult("hall").jpeg(), "");
  silent = true;
  EXPECT_TRUE(Eventually([&] { return StatusOf("hall").state() != v1::CAMERA_STATE_STREAMING; }));
  EXPECT_THAT([&] { (void)watcher_->GetCameraResult("hall"); },
              Refuses(Error::Code::kUnavailable, "no current frame"));
  silent = false;
  EXPECT_EQ(NextSeen("hall"), "mug");
}

TEST_F(ServerCameras, AClientCanNameOnlyAConfiguredCamera) {
  const std::string video = WriteVideo("turn.mp4", kMug);
  EXPECT_THAT([&] { (void)client_.GetCameraResult(video); },
              Refuses(Error::Code::kNotFound, "no camera"));
  EXPECT_THAT([&] { client_.WatchCamera(video).Receive(); },
              Refuses(Error::Code::kNotFound, "no camera"));
  Upload upload;
  upload.settings.set_label("new");
  upload.recording.emplace().set_camera(video);
  EXPECT_THAT([&] { client_.Enroll(upload); }, Refuses(Error::Code::kNotFound, "no camera"));
}

TEST_F(ServerCameras, ADeviceThatIsAbsentOrNoCameraIsRetriedWithItsCause) {
  Serve({"--camera", "absent=/dev/video-absent", "--camera", "null=/dev/null"});
  ASSERT_TRUE(Reaches("absent", v1::CAMERA_STATE_RETRYING) &&
              Reaches("null", v1::CAMERA_STATE_RETRYING));
  EXPECT_THAT(StatusOf("absent").error(), HasSubstr("No such file"));
  EXPECT_THAT(StatusOf("null").error(), HasSubstr("Inappropriate ioctl"));
}

TEST_F(ServerCameras, AnObjectIsEnrolledFromTheNextSecondsOfAFileThatKeepsItsPace) {
  const auto start = std::chrono::system_clock::now();
  Serve({"--camera", "bench=" + WriteVideo("turn.mp4", kNewcomer, 60)});
  ASSERT_TRUE(Reaches("bench", v1::CAMERA_STATE_STREAMING));
  const Outcome enrolled =
      RunWithDeadline({"ventral-trainer", "enroll", "--server", camera_server_->address(), "new",
                       "--camera", "bench", "--seconds", "3"});
  ASSERT_EQ(enrolled.status, 0) << enrolled.err;
  EXPECT_EQ(NextSeen("bench"), "new");
  EXPECT_THAT(RunWithDeadline({"ventral", "--server", camera_server_->address(), "watch",
                               "--frames", "2", "bench"})
                  .out,
              HasSubstr(R"("label":"new")"));

  const v1::CameraStatus status = StatusOf("bench");
  const std::chrono::duration<double> played = std::chrono::system_clock::now() - start;
  EXPECT_LE(status.frames_searched() + status.frames_dropped(), 30 * played.count());
}

}  // namespace
}  // namespace ventral::testing
