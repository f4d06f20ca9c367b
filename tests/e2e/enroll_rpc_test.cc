#include <grpcpp/create_channel.h>

#include <csignal>

#include "core/base/files.h"
#include "tests/e2e/served_gallery.h"
#include "ventral/v1/gallery.grpc.pb.h"

namespace ventral::testing {
namespace {

class EnrollRpc : public ServedGallery {
 protected:
  using Stream = std::unique_ptr<grpc::ClientReaderWriter<v1::EnrollRequest, v1::EnrollResponse>>;

  Upload UploadOf(const std::string& label, const std::string& file) {
    Upload upload;
    upload.settings.set_label(label);
    upload.settings.set_max_views(12);
    upload.files = {{file, std::nullopt}};
    upload.on_report = [this](const v1::EnrollmentReport& report) { report_ = report; };
    return upload;
  }

  // Sends the settings and a file, but no upload_end.
  Stream BeginUpload(grpc::ClientContext& context, const std::string& bytes) {
    Stream stream = stub_.Enroll(&context);
    v1::EnrollRequest request;
    request.mutable_settings()->set_label("new");
    stream->Write(request);
    request.mutable_file();
    stream->Write(request);
    request.set_chunk(bytes);
    stream->Write(request);
    return stream;
  }

  [[nodiscard]] int Spools() const {
    return std::ranges::count_if(
        server_.OpenFiles(), [](const std::string& file) { return file.ends_with("(deleted)"); });
  }

  v1::EnrollmentReport report_;
  v1::GalleryService::Stub stub_{
      grpc::CreateChannel(server_.address(), grpc::InsecureChannelCredentials())};
};

TEST_F(EnrollRpc, AnUploadedObjectIsRecognizedAtOnceAndSurvivesAKill) {
  const std::string video = WriteVideo("turn.mp4", kNewcomer);
  Upload upload = UploadOf("new", video);
  std::vector<float> fractions;
  upload.on_progress = [&](const auto& progress) { fractions.push_back(progress.fraction()); };
  ASSERT_EQ(NameOf(kNewcomer), "");

  const v1::EnrollmentReceipt receipt = client_.Enroll(upload).value();
  EXPECT_EQ(NameOf(kNewcomer), "new");
  ASSERT_EQ(receipt.views_added(), report_.views_size());
  EXPECT_EQ(report_.views(0).file(), video);
  EXPECT_EQ(report_.look_alikes_size(), 0);
  EXPECT_GT(fractions.size(), 1);
  EXPECT_EQ(Spools(), 0);

  server_.Signal(SIGKILL);
  server_.Wait();
  EXPECT_EQ(OpenGallery(gallery_)->Find("new").views.size(), receipt.views_added());
}

TEST_F(EnrollRpc, APreviewIsStoredOnlyWhenCommitted) {
  Upload upload = UploadOf("twin", WriteVideo("turn.mp4", kMug));
  upload.settings.set_preview(true);
  upload.settings.set_contact_sheet(true);
  EXPECT_FALSE(client_.Enroll(upload));
  EXPECT_EQ(client_.ListObjects().gallery_version(), 2);
  EXPECT_FALSE(DecodeImage(report_.contact_sheet_jpeg()).bgr.empty());
  ASSERT_EQ(report_.look_alikes_size(), 1);
  EXPECT_EQ(report_.look_alikes(0).label(), "mug");

  upload.confirm = [] { return true; };
  EXPECT_EQ(client_.Enroll(upload).value().gallery_version(), 3);
}

TEST_F(EnrollRpc, ARetryWithTheSameKeyStoresNothing) {
  Upload upload = UploadOf("new", WriteVideo("turn.mp4", kNewcomer));
  upload.settings.set_idempotency_key("first try");
  const int views = client_.Enroll(upload).value().views_total();
  EXPECT_TRUE(client_.Enroll(upload).value().repeated());
  EXPECT_EQ(client_.GetObject("new").views_size(), views);
}

TEST_F(EnrollRpc, AKeyHoldsForOneInputOnAServerAndOnItsGalleryAlike) {
  const std::string video = WriteVideo("turn.mp4", kNewcomer);
  const std::string other = WriteVideo("other.mp4", kMug);
  const auto enroll = [&](const char* flag, const std::string& place, const std::string& file) {
    return RunToEnd({"ventral-trainer", "enroll", flag, place, "--key", "k", "new", file});
  };
  EXPECT_EQ(enroll("--server", server_.address(), video).status, 0);
  for (const auto& [flag, place] :
       {std::pair{"--server", server_.address()}, {"--gallery", gallery_}}) {
    EXPECT_THAT(enroll(flag, place, video).out, ::testing::StartsWith("\"new\" was already"));
    EXPECT_THAT(enroll(flag, place, other).err, ::testing::HasSubstr("used for other input"));
  }
}

TEST_F(EnrollRpc, AFoldersUnreadableAndBlankFilesAreNamedAndSkipped) {
  WriteScene("folder/a.jpg", kNewcomer);
  const std::string raw = scratch_.Write("folder/a.CR2", std::string("II*\0\x10\0\0\0CR\2\0", 12));
  const std::string video = scratch_.Write("folder/b.mov", "cut off");
  const std::string blank =
      scratch_.Write("folder/c.png", EncodePng(cv::Mat::zeros(99, 99, CV_8U)));
  for (const auto& [flag, place] :
       {std::pair{"--server", server_.address()}, {"--gallery", gallery_}}) {
    const Outcome outcome =
        RunToEnd({"ventral-trainer", "enroll", flag, place, "new", scratch_ / "folder"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    for (const std::string& words : {raw + ": camera raw", video + ": not an", blank + " is blank"})
      EXPECT_THAT(outcome.out, ::testing::HasSubstr(words));
  }
  EXPECT_EQ(client_.GetObject("new").views_size(), 1);
}

TEST_F(EnrollRpc, BadInputIsNamedAndChangesNothing) {
  const std::string notes = scratch_.Write("notes.mp4", std::string(3 << 20, 'x'));
  EXPECT_THAT([&] { client_.Enroll(UploadOf("new", notes)); },
              Refuses(Error::Code::kInvalidArgument, notes));
  EXPECT_THAT([&] { client_.Enroll(UploadOf("a\tb", notes)); },
              Refuses(Error::Code::kInvalidArgument, "control character"));
  EXPECT_THAT([&] { client_.Enroll(UploadOf("new", scratch_ / "absent.mp4")); },
              Refuses(Error::Code::kInvalidArgument, "absent.mp4 cannot be read"));
  EXPECT_EQ(client_.ListObjects().gallery_version(), 2);
  EXPECT_TRUE(Eventually([&] { return Spools() == 0; }));
}

TEST_F(EnrollRpc, AnUploadThatBreaksOffIsNotEnrolled) {
  grpc::ClientContext context;
  const Stream stream = BeginUpload(context, ReadFile(WriteVideo("turn.mp4", kNewcomer)));
  stream->WritesDone();
  EXPECT_EQ(stream->Finish().error_code(), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(client_.ListObjects().gallery_version(), 2);
  EXPECT_EQ(Spools(), 0);
}

TEST_F(EnrollRpc, StalledUploadsAreLimitedAndDoNotHoldUpAStop) {
  std::array<grpc::ClientContext, 4> contexts;
  std::array<Stream, 4> streams;
  for (size_t i = 0; i < streams.size(); ++i) streams[i] = BeginUpload(contexts[i], "some");
  ASSERT_TRUE(Eventually([&] { return Spools() == 4; }));
  EXPECT_THAT([&] { client_.Enroll(UploadOf("new", WriteScene("a.jpg", kNewcomer))); },
              Refuses(Error::Code::kResourceExhausted, "under way"));
  EXPECT_EQ(NameOf(kMug), "mug");

  server_.Signal(SIGTERM);
  EXPECT_EQ(server_.Wait().status, 0);
}

}  // namespace
}  // namespace ventral::testing
