#include "core/enrollment/patches/dino.h"

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/media/image.h"
#include "tests/support/every_target.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

// `./run fit-patches` writes the answers of the reference implementation, in floats.
TEST(Dino, GivesTheTokensOfTheReferenceImplementation) {
  const cv::Mat picture = ReadImage(SourceFile("tests/core/cortex/it_picture.png")).bgr;
  const std::vector<std::vector<float>> reference =
      nlohmann::json::parse(ReadFile(SourceFile("tests/core/enrollment/dino_tokens.json")));
  const Dino dino(ShippedDinoFolder());
  ForEveryTarget([&] {
    const cv::Mat1f tokens = dino.Tokens(picture({{}, cv::Size(6, 4) * kDinoPatchPixels}));
    ASSERT_EQ(tokens.rows, reference.size());
    std::vector<double> cosines(tokens.rows);
    for (int i = 0; i < tokens.rows; ++i) {
      const cv::Mat1f expected = cv::Mat1f(reference[i]).t();
      cosines[i] = tokens.row(i).dot(expected) / cv::norm(tokens.row(i)) / cv::norm(expected);
    }
    // The reference itself, with its layers rounded in the same way, keeps 0.995 on average.
    EXPECT_GT(cv::mean(cosines)[0], 0.985);
    EXPECT_GT(std::ranges::min(cosines), 0.94);
  });
}

TEST(Dino, NamesWeightsThatAreMissingCutOffOrOfAnotherNetwork) {
  const ScratchFolder folder;
  const auto open = [&] { Dino{folder.path()}; };
  EXPECT_THAT(open, Refuses(Error::Code::kFailedPrecondition, "facebook/dinov2-small"));
  const std::string whole = ReadFile(ShippedDinoFolder() / "model.safetensors");
  for (const std::string& bytes :
       {std::string("abc"), whole.substr(0, 5000), whole.substr(0, whole.size() - 9),
        ReadFile(SourceFile("models/patches.safetensors"))}) {
    folder.Write("model.safetensors", bytes);
    EXPECT_THAT(open, Refuses(Error::Code::kDataLoss, "is not facebook/dinov2-small"));
  }
}

}  // namespace
}  // namespace ventral::testing
