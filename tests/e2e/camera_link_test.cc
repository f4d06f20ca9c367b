#include <opencv2/core.hpp>

#include "core/media/camera.h"
#include "tests/e2e/served_gallery.h"
#include "tests/support/servers/rtsp_server.h"
#include "tests/support/servers/scripted_camera.h"

namespace ventral::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

constexpr const char* kBasicPassword = "cm9ib3Q6aHVudGVyMg==";  // "robot:hunter2".
constexpr const char* kMjpegHead =
    "HTTP/1.1 200 OK\r\nContent-Type: multipart/x-mixed-replace;boundary=cut\r\n\r\n";

// What passes between a camera and `ventral watch`, or OpenCamera.
class CameraLink : public ServedGallery {
 protected:
  // Its first result, or its error. `setting` is one for its environment.
  std::string Watch(const std::string& url, const std::string& pin = "",
                    const std::string& setting = "UNUSED=") const {
    std::vector<std::string> words = {"/usr/bin/env",
                                      setting,
                                      ProgramFile("ventral"),
                                      "--server",
                                      server_.address(),
                                      "watch",
                                      "--frames",
                                      "1",
                                      url};
    if (!pin.empty()) words.insert(words.end(), {"--camera-pin", pin});
    Process watch(words);
    if (!Eventually([&] { return !watch.Running(); })) return "it hangs";
    const Outcome outcome = watch.Wait();
    return outcome.out + outcome.err;
  }

  static auto SeesTheMug() { return HasSubstr(R"("label":"mug")"); }

  std::string jpeg_ = EncodeJpeg(ComposeScene({.solid = kMug}).bgr);
  std::string mjpeg_ = kMjpegHead + ("--cut\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg_);
  CameraCertificate certificate_;
};

TEST_F(CameraLink, AWrongCertificateIsSentNothingAndTheErrorSaysHowToPinIt) {
  for (const std::string scheme : {"rtsps", "https"}) {
    const ScriptedCamera camera(
        (scheme == "rtsps" ? "RTSP/1.0" : "HTTP/1.1") + std::string(" 404 Not Found\r\n\r\n"),
        &certificate_);
    const auto says_how = AllOf(HasSubstr("--camera-pin"), HasSubstr(certificate_.Fingerprint()));
    EXPECT_THAT(Watch(camera.Url(scheme)), AllOf(HasSubstr("not trusted"), says_how));
    EXPECT_THAT(Watch(camera.Url(scheme), CameraCertificate().Fingerprint()),
                AllOf(HasSubstr("not the pinned one"), says_how));
    for (const char* host : {"127.0.0.1", "localhost"}) {
      EXPECT_THAT(Watch(camera.Url(scheme, host), "", "SSL_CERT_FILE=" + certificate_.file()),
                  HasSubstr("mismatch"));
    }
    EXPECT_EQ(camera.Heard(), "") << scheme;

    EXPECT_THAT(Watch(camera.Url(scheme), certificate_.Fingerprint()), HasSubstr("404"));
    EXPECT_THAT(camera.Heard(), HasSubstr(kBasicPassword)) << scheme;
  }
}

TEST_F(CameraLink, ATrustedCertificateForTheHostNeedsNoPin) {
  const CameraCertificate named("DNS:localhost,IP:127.0.0.1");
  const ScriptedCamera camera(mjpeg_, &named);
  for (const std::string host : {"127.0.0.1", "localhost"}) {
    EXPECT_THAT(Watch(camera.Url("https", host), "", "SSL_CERT_FILE=" + named.file()),
                SeesTheMug());
    EXPECT_THAT(camera.Heard(), HasSubstr("Host: " + host + ":" + camera.port()));
  }
}

TEST_F(CameraLink, ARedirectTakesThePasswordToNoOtherCertificateAndNotIntoTheOpen) {
  const CameraCertificate other;
  for (const auto& [from, to] :
       std::vector<std::pair<std::string, std::string>>{{"rtsps", "rtsps"},
                                                        {"rtsps", "rtsp"},
                                                        {"rtsp", "rtsps"},
                                                        {"https", "https"},
                                                        {"https", "http"},
                                                        {"http", "https"}}) {
    SCOPED_TRACE(::testing::Message() << from << " to " << to);
    const bool tls = from.ends_with('s');
    const ScriptedCamera target(mjpeg_, to.ends_with('s') ? &other : nullptr);
    const ScriptedCamera camera((from.starts_with("rtsp") ? "RTSP/1.0" : "HTTP/1.1") +
                                    (" 302 Found\r\nLocation: " + to) +
                                    "://127.0.0.1:" + target.port() + "/live\r\n\r\n",
                                tls ? &certificate_ : nullptr);
    EXPECT_THAT(Watch(camera.Url(from), tls ? certificate_.Fingerprint() : ""),
                HasSubstr(to == "http" ? "401" : "redirects"));
    EXPECT_THAT(camera.Heard(), HasSubstr(kBasicPassword));
    EXPECT_THAT(target.Heard(), ::testing::Not(HasSubstr("Authorization")));
  }
}

TEST_F(CameraLink, APinnedCameraIsReachedDirectlyWhenAProxyIsSet) {
  const RtspServer rtsp(WriteScene("mug.jpg", kMug), {.certificate = certificate_.file()});
  const ScriptedCamera mjpeg(mjpeg_, &certificate_);
  const ScriptedCamera proxy("");
  for (const std::string& url : {rtsp.Url(), mjpeg.Url("https")}) {
    // An empty grpc_proxy keeps gRPC itself from using the proxy.
    const Outcome outcome =
        RunToEnd({"/usr/bin/env", "grpc_proxy=", "http_proxy=http://127.0.0.1:" + proxy.port(),
                  "no_proxy=", ProgramFile("ventral"), "--server", server_.address(), "watch",
                  "--frames", "1", "--camera-pin", certificate_.Fingerprint(), url});
    EXPECT_THAT(outcome.out, SeesTheMug()) << outcome.err;
  }
  EXPECT_EQ(proxy.Heard(), "");
}

TEST_F(CameraLink, AFailureToReachATlsCameraNamesItsCause) {
  std::string gone = ScriptedCamera("").Url("https");
  EXPECT_THAT(Watch(gone), HasSubstr("Connection refused"));
  EXPECT_THAT(Watch(gone, "AB:CD"), HasSubstr("64 hex digits"));
  EXPECT_THAT(Watch(gone.erase(4, 1), certificate_.Fingerprint()), HasSubstr("only a camera with"));
}

TEST_F(CameraLink, EachMjpegFrameComesAtOnceWhateverLiesBetweenThem) {
  // A comment that holds a whole picture, as a thumbnail does.
  const std::string inner = EncodeJpeg(cv::Mat3b::zeros(8, 8));
  const size_t length = inner.size() + 2;
  const std::string nested = jpeg_.substr(0, 2) + "\xFF\xFE" + static_cast<char>(length / 256) +
                             static_cast<char>(length % 256) + inner + jpeg_.substr(2);
  for (const std::string& part :
       {"Content-Type: image/jpeg\r\n\r\n" + jpeg_ + "\r\n--cut\r\n",
        "--cut\r\nContent-Type: image/jpg; q=1\r\nContent-Length: 1\r\n\r\n" + jpeg_,
        "cut\n\n" + nested, jpeg_}) {
    const ScriptedCamera source((kMjpegHead + part).append(part));
    int damaged = 0;
    const auto camera =
        OpenCamera(source.Url("http"), {}, {.on_damaged_frame = [&] { ++damaged; }});
    for (int i = 0; i < 2; ++i) EXPECT_EQ(camera->Next().bgr.cols, 320);
    EXPECT_EQ(damaged, 0);
  }
}

TEST_F(CameraLink, HalfAnMjpegFrameIsCountedAndPassedOver) {
  const ScriptedCamera source(mjpeg_ + jpeg_.substr(0, jpeg_.size() / 2) + "\r\n--cut\r\n\r\n" +
                              jpeg_);
  int damaged = 0;
  const auto camera = OpenCamera(source.Url("http"), {}, {.on_damaged_frame = [&] { ++damaged; }});
  const cv::Mat first = camera->Next().bgr;
  EXPECT_EQ(cv::norm(camera->Next().bgr, first), 0);
  EXPECT_EQ(damaged, 1);
}

TEST_F(CameraLink, ASnapshotsAddressIsRefused) {
  const ScriptedCamera camera("HTTP/1.1 200 OK\r\nContent-Type: image/jpeg\r\nContent-Length: " +
                              std::to_string(jpeg_.size()) + "\r\n\r\n" + jpeg_);
  EXPECT_THAT(Watch(camera.Url("http")), HasSubstr("not an MJPEG stream"));
}

TEST_F(CameraLink, ACameraWhoseClockRunsSlowStaysConnected) {
  const RtspServer rtsp(WriteScene("mug.jpg", kMug), {.clock_rate = 0.8});
  const auto camera = OpenCamera(rtsp.Url(), {});
  // By the end its clock has lost a second, twice what makes a frame late.
  for (int i = 0; i < 50; ++i) ASSERT_NO_THROW(camera->Next()) << i;
}

}  // namespace
}  // namespace ventral::testing
