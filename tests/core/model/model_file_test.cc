#include "core/model/model_file.h"

#include <gtest/gtest.h>
#include <openssl/sha.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/base/files.h"
#include "tests/support/process.h"
#include "tests/support/refusal.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace ventral {
namespace {

using testing::Refuses;

const std::string& ShippedBytes() {
  static const std::string bytes = EncodeModel(testing::ShippedModel()->weights());
  return bytes;
}

TEST(ModelFile, EncodingWhatWasLoadedGivesTheSameFile) {
  EXPECT_EQ(ModelHash(ShippedBytes()), testing::ShippedModel()->hash());
}

RC_GTEST_PROP(ModelFile, AnyChangedOrMissingByteIsRefused, (bool cut)) {
  std::string bytes = ShippedBytes();
  const size_t place = *rc::gen::inRange<size_t>(0, bytes.size());
  bytes[place] ^= *rc::gen::nonZero<char>();
  if (cut) bytes.resize(place);
  RC_ASSERT_THROWS_AS(DecodeModel(bytes), Error);
}

TEST(ModelFile, Format1GetsTheThresholdsThatItWasUsedWith) {
  const auto weights =
      std::get<Weights>(DecodeModel(ReadFile(testing::SourceFile("tests/formats/model-1.vmodel"))));
  EXPECT_EQ(weights.words.size(), 16);
  EXPECT_EQ(weights.thresholds.least_support, 1400);
}

TEST(ModelFile, ANewerFormatIsNamedAsSuch) {
  std::string bytes = ShippedBytes();
  bytes[8] = 100;
  auto* data = reinterpret_cast<uint8_t*>(bytes.data());
  const size_t body = bytes.size() - SHA256_DIGEST_LENGTH;
  SHA256(data, body, data + body);
  EXPECT_THAT([&] { DecodeModel(bytes); }, Refuses(Error::Code::kFailedPrecondition, "newer"));
}

TEST(ModelFile, WeightsThatCouldNotRunAreRefusedDespiteTheirChecksum) {
  const std::vector<void (*)(Weights&)> faults{
      [](Weights& w) { w.cortex.v2.bottom_up.weights.pop_back(); },
      [](Weights& w) { w.cortex.v4.horizontal.floors[3] = NAN; },
      [](Weights& w) { w.readout.output.scales[0] = 0; },
      [](Weights& w) { w.words.pop_back(); },
      [](Weights& w) { w.thresholds.unrelated = NAN; },
      [](Weights& w) { w.negatives.clear(); },
      [](Weights& w) { w.match.hidden.pop_back(); }};
  for (const auto fault : faults) {
    Weights weights = testing::ShippedModel()->weights();
    fault(weights);
    EXPECT_THAT([&] { DecodeModel(EncodeModel(weights)); },
                Refuses(Error::Code::kDataLoss, "shape"));
  }
}

TEST(ModelFile, LoadingNamesTheFileAndTheCause) {
  const testing::ScratchFolder folder;
  WriteModelFile(folder / "cut.vmodel", ShippedBytes().substr(0, 5000));
  WriteModelFile(folder / "text.vmodel", "hello");
  EXPECT_THAT([&] { Model::Load(folder / "cut.vmodel"); },
              Refuses(Error::Code::kDataLoss, "cut.vmodel: the file is damaged"));
  EXPECT_THAT([&] { Model::Load(folder / "text.vmodel"); },
              Refuses(Error::Code::kDataLoss, "not a Ventral model"));
  EXPECT_THAT([&] { Model::Load(folder / "none.vmodel"); },
              Refuses(Error::Code::kNotFound, "No such file"));
}

}  // namespace
}  // namespace ventral
