#include "core/learning/learn.h"

#include <gtest/gtest.h>

#include "core/learning/random.h"
#include "core/learning/verifier/verifier_learning.h"
#include "core/media/image.h"
#include "core/model/model_file.h"
#include "core/recognition/verify/verifier.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ventral {
namespace {

TEST(Learning, TheSeedAloneDecidesTheWeights) {
  LearningOptions options;
  options.effort = 0.002F;
  const std::string first = EncodeModel(LearnRealtime({}, options));
  EXPECT_NO_THROW(DecodeModel(first));
  EXPECT_EQ(ModelHash(EncodeModel(LearnRealtime({}, options))), ModelHash(first));
  options.seed = 2;
  EXPECT_NE(ModelHash(EncodeModel(LearnRealtime({}, options))), ModelHash(first));
}

TEST(Verifier, RecoversTheOddsThatOutcomesWereDrawnWith) {
  Random random(1);
  std::vector<Outcome> outcomes(20'000);
  for (Outcome& outcome : outcomes) {
    outcome.measurements = {random.Between(10, 16), random.Normal(1)};
    outcome.right = random.Chance(1 / (1 + std::exp(13 - outcome.measurements[0])));
  }
  const VerifierWeights verifier = LearnVerifier(outcomes, 1);
  for (const float telling : {11.0F, 13.0F, 15.0F}) {
    EXPECT_NEAR(LogOdds(verifier, std::array{telling, 0.5F}), telling - 13, 0.2);
  }
}

TEST(TrainingSet, IsSortedIntoSequencesAndBackdropsByName) {
  const testing::ScratchFolder folder;
  const auto add = [&](const std::string& prefix, int count) {
    std::filesystem::create_directories(std::filesystem::path(folder / prefix).parent_path());
    for (int i = 0; i < count; ++i) {
      WriteImage(folder / (prefix + std::to_string(i * 5) + ".png"), cv::Mat::zeros(8, 8, CV_8UC3));
    }
  };
  add("in/room", 5);
  add("in/mug__", 6);
  add("in/cow/090-", 8);
  add("in/cow/045-", 4);
  const TrainingFiles files = FindTrainingFiles({folder / "in"});
  EXPECT_EQ(files.backdrops.size(), 5);
  ASSERT_EQ(files.sequences.size(), 2);
  EXPECT_EQ(files.sequences[0][2].filename(), "mug__10.png");
  EXPECT_EQ(files.sequences[1].size(), 8);

  std::filesystem::create_directory(folder / "empty");
  EXPECT_THAT([&] { FindTrainingFiles({folder / "empty"}); },
              testing::Refuses(Error::Code::kInvalidArgument, "holds no photos"));
}

}  // namespace
}  // namespace ventral
