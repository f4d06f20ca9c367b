#include "server/config_file.h"

#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

class ConfigFile : public ::testing::Test {
 protected:
  void Parse(const std::string& text, const std::string& flags = "") {
    CLI::App app;
    AddConfigFile(app);
    app.add_option("--gallery", gallery_);
    app.add_option("--threads", threads_);
    app.add_option("--camera", cameras_);
    app.add_flag("--insecure", insecure_);
    app.parse("--config " + scratch_.Write("ventral.toml", text) + " " + flags);
  }

  ScratchFolder scratch_;
  std::string gallery_;
  int threads_ = 0;
  std::vector<std::string> cameras_;
  bool insecure_ = false;
};

TEST_F(ConfigFile, ReadsAsWindowsEditorsSaveItAndKeepsEveryCharacter) {
  Parse(
      "\xEF\xBB\xBFgallery = '[杯子 #1, old]'  # a note\r\n\r\nthreads = 3\r\ninsecure = "
      "false\r\ncamera = ['a=rtsp://u:p#,@h', \"b=0\"]");
  EXPECT_EQ(gallery_, "[杯子 #1, old]");
  EXPECT_EQ(threads_, 3);
  EXPECT_FALSE(insecure_);
  EXPECT_THAT(cameras_, ::testing::ElementsAre("a=rtsp://u:p#,@h", "b=0"));
}

TEST_F(ConfigFile, AFlagWinsOverTheFile) {
  Parse("threads = 3\ninsecure = true", "--threads 1");
  EXPECT_EQ(threads_, 1);
  EXPECT_TRUE(insecure_);
}

TEST_F(ConfigFile, AMistakeIsNamedByItsLine) {
  const auto expect_refusal = [&](const std::string& text, const std::string& words) {
    EXPECT_THAT([&] { Parse(text); }, Refuses(Error::Code::kInvalidArgument, words));
  };
  expect_refusal("\nthreds = 3", "line 2: \"threds\" is not a key");
  expect_refusal("[server]\nthreads = 3", "\"server\" is not a key");
  expect_refusal("camera = 'a=0'\nthreads = 1\ncamera = 'b=1'", "line 3: this is not TOML");
  expect_refusal("gallery = my.db", "quotes");
  expect_refusal(std::string("\xFF\xFEt\0h\0", 6), "UTF-8");
}

}  // namespace
}  // namespace ventral::testing
