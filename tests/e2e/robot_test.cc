// What a robot asks of a detection, and how its user corrects one.
#include <nlohmann/json.hpp>

#include "core/learning/synthesis/solid.h"
#include "core/recognition/views/backdrop.h"
#include "tests/e2e/served_gallery.h"
#include "tests/support/servers/postgres_server.h"

namespace ventral::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Robot : public ServedGallery {
 protected:
  json FirstJson(std::vector<std::string> words) const {
    words.emplace_back("--json");
    const Outcome outcome = Ventral(words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return json::parse(outcome.out.substr(0, outcome.out.find('\n')));
  }

  static cv::Mat Variant(uint64_t variant, float turn, uint64_t room) {
    cv::Mat bgr = GenerateBackdrop({320, 240}, room);
    const CutOut thing = Solid(kMug, variant).Render(turn, 150);
    thing.bgr.copyTo(bgr(cv::Rect({80, 40}, thing.bgr.size())), thing.mask);
    return bgr;
  }

  // Of twelve frames around a turn.
  static std::vector<cv::Mat> TakenForTheMug(const Client& client, uint64_t variant) {
    std::vector<cv::Mat> frames;
    for (int i = 0; i < 12; ++i) {
      const cv::Mat bgr = Variant(variant, 30 * i + 7, i);
      const auto found = client.Recognize(RequestFor(bgr)).detections();
      if (!found.empty() && found[0].label() != "can") frames.push_back(bgr);
    }
    return frames;
  }

  // The first of the mug's variants that is mostly taken for it.
  uint64_t LookAlike() const {
    uint64_t variant = 1;
    while (TakenForTheMug(client_, variant).size() < 6 && variant < 30) ++variant;
    return variant;
  }
};

TEST_F(Robot, ADetectionCarriesItsGeometryAndItsObjectsData) {
  const std::string scene = WriteScene("mug.jpg", kMug);
  const std::string lens = "--intrinsics=300,300,159.5,119.5";
  json found = FirstJson({"recognize", lens, scene})["detections"][0];
  EXPECT_GT(found["outline"].size(), 3);
  EXPECT_NEAR(found["oriented_box"]["center"][0], 170, 5);
  EXPECT_FALSE(found.contains("position"));

  const json set = FirstJson({"objects", "set", "mug", "--size=0.25", "--data", "grip=a=b,c"});
  EXPECT_EQ(set, json::parse(R"({"label":"mug","size_meters":0.25,"data":{"grip":"a=b,c"}})"));
  found = FirstJson({"recognize", lens, scene})["detections"][0];
  EXPECT_EQ(found["data"], set["data"]);
  EXPECT_EQ(found["estimated"], true);
  EXPECT_NEAR(found["position"][2], 0.25 * 300 / found["oriented_box"]["width"].get<double>(),
              1e-3);

  const std::string depth = scratch_ / "mug.png";
  RunToEnd({"/usr/bin/ffmpeg", "-f", "rawvideo", "-pix_fmt", "gray16le", "-s", "160x120", "-i",
            scratch_.Write("depth", std::string(size_t{160} * 120 * 2, 3)), depth});
  for (const std::string& place : {depth, scratch_.path()}) {
    found = FirstJson({"recognize", lens, "--depth", place, scene})["detections"][0];
    EXPECT_EQ(found["estimated"], false);
    EXPECT_NEAR(found["position"][2], 0.771, 1e-3);
  }
  const std::string eight_bits = scratch_.Write("8.png", EncodePng(cv::Mat1b(240, 320, 9)));
  EXPECT_THAT(Ventral({"recognize", lens, "--depth", eight_bits, scene}).err, HasSubstr("16-bit"));
}

TEST_F(Robot, AnObjectsOwnThresholdHoldsUnlessTheRequestsIsHigher) {
  const std::string scene = WriteScene("mug.jpg", kMug);
  Ventral({"objects", "set", "mug", "--threshold=1"});
  EXPECT_EQ(NameOf(kMug), "");
  EXPECT_TRUE(FirstJson({"recognize", "--threshold=0.4", scene})["detections"].empty());
  EXPECT_EQ(FirstJson({"classify", scene})["known"], false);
  EXPECT_EQ(FirstJson({"explain", "mug", scene})["outcome"], "score");
  Ventral({"objects", "set", "mug", "--clear-threshold"});
  EXPECT_EQ(FirstJson({"explain", "mug", scene})["outcome"], "found");
}

TEST_F(Robot, OneCounterExampleClearsALookAlikeFromOtherFramesAndCanBeRemoved) {
  const uint64_t variant = LookAlike();
  const std::vector<cv::Mat> alarms = TakenForTheMug(client_, variant);
  const std::string shown = scratch_.Write("other.jpg", EncodeJpeg(alarms.at(0)));
  ASSERT_EQ(Ventral({"counter-examples", "add", "mug", shown}).status, 0);
  EXPECT_LE(TakenForTheMug(client_, variant).size(), alarms.size() / 3);
  EXPECT_EQ(TakenForTheMug(client_, 0).size(), 12);

  const std::string drawing = scratch_ / "why.png";
  const Outcome explained = Ventral({"explain", "mug", shown, "-o", drawing});
  EXPECT_THAT(explained.out, HasSubstr("lost to a counter-example"));
  EXPECT_FALSE(ReadImage(drawing).bgr.empty());
  EXPECT_THAT(Ventral({"explain", "mug", shown, "-o", shown}).err, HasSubstr("replace"));
  EXPECT_THAT(Ventral({"counter-examples", "add", "mug", shown}).err, HasSubstr("give a --box"));
  EXPECT_THAT(Ventral({"counter-examples", "add", "mug", shown, "--box=400,0,90,90"}).err,
              HasSubstr("must cover"));

  const int id = FirstJson({"counter-examples", "list", "mug"})["id"];
  ASSERT_EQ(Ventral({"counter-examples", "remove", "mug", std::to_string(id)}).status, 0);
  EXPECT_EQ(TakenForTheMug(client_, variant).size(), alarms.size());
}

TEST_F(Robot, CorrectionsSurviveARenameAnExportAndAnImportIntoReplicas) {
  const cv::Mat alarm = TakenForTheMug(client_, LookAlike()).at(0);
  Ventral({"counter-examples", "add", "mug", scratch_.Write("other.jpg", EncodeJpeg(alarm))});
  Ventral({"objects", "set", "mug", "--size=0.1", "--threshold=0.45", "--data=sku=7"});
  client_.RenameObject("mug", "cup");
  const std::string file = scratch_ / "cup.ventral";
  ASSERT_EQ(Ventral({"objects", "export", "cup", "can", "-o", file}).status, 0);

  PostgresServer postgres;
  const std::string url = postgres.NewDatabase();
  const ServerProcess first(url);
  const ServerProcess second(url);
  for (int i = 0; i < 2; ++i)
    ASSERT_EQ(RunToEnd({"ventral", "--server", first.address(), "objects", "import", file}).status,
              0);
  const Client replica(second.address());
  EXPECT_EQ(replica.ListObjects().gallery_version(), 2);
  EXPECT_TRUE(replica.Recognize(RequestFor(alarm)).detections().empty());
  const v1::ObjectProperties properties =
      replica.Recognize(RequestFor(Variant(0, 0, 1))).detections().at(0).properties();
  EXPECT_EQ(properties.data().at("sku"), "7");
  EXPECT_FLOAT_EQ(properties.threshold(), 0.45F);
  EXPECT_FLOAT_EQ(properties.size_meters(), 0.1F);
}

}  // namespace
}  // namespace ventral::testing
