#include "core/model/model_file.h"

#include <gtest/gtest.h>
#include <openssl/sha.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/base/files.h"
#include "core/model/bytes.h"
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

TEST(ModelFile, Format1KeepsItsCellsAndGetsTheShippedIt) {
  const auto model = std::dynamic_pointer_cast<const RealtimeModel>(
      Model::Load(testing::SourceFile("tests/formats/model-1.vmodel")));
  const Weights& shipped = testing::ShippedModel()->weights();
  EXPECT_EQ(model->weights().words.size(), 16);
  EXPECT_NE(model->weights().readout.output.weights, shipped.readout.output.weights);
  EXPECT_EQ(model->weights().it.output.weights, shipped.it.output.weights);
  // So that cached features are made again when the shipped IT changes.
  EXPECT_EQ(model->hash(), ModelHash(EncodeModel(model->weights())));
}

TEST(PackedCell, KeepsTheCellsOfItNearlyAsTheyAre) {
  const CellGrid grid = testing::ShippedModel()->SeeWithIt(testing::ComposeScene({}).bgr);
  for (size_t i = 0; i < grid.cells.size(); ++i) {
    const PackedCell packed(grid.cells[i], grid.tails[i]);
    int similarity = 0;
    for (int n = 0; n < kCellNumbers; ++n)
      similarity += packed.cell()[n] * grid.cells[i][n] + packed.tail()[n] * grid.tails[i][n];
    EXPECT_NEAR(similarity / kSameCell, 1, 0.1) << i;
  }
}

TEST(ModelFile, TheShippedOneHasAtMostTenMegabytes) {
  EXPECT_LE(ShippedBytes().size(), 10'000'000);
}

TEST(ModelFile, TaughtWeightsForItAreReadWholeOrRefused) {
  const ItWeights& it = testing::ShippedModel()->weights().it;
  ByteWriter writer;
  writer(it);
  EXPECT_EQ(DecodeIt(writer.bytes()).hidden.weights, it.hidden.weights);
  EXPECT_THROW(DecodeIt(writer.bytes().substr(0, 5000)), Error);
  EXPECT_THROW(DecodeIt(ShippedBytes()), Error);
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
      [](Weights& w) { w.thresholds.blank = 20'000; },
      [](Weights& w) { w.gist.weights.pop_back(); },
      [](Weights& w) { w.negatives.clear(); },
      [](Weights& w) { w.it_negatives.pop_back(); },
      [](Weights& w) { w.it.layers[3].biases.pop_back(); },
      [](Weights& w) { w.verifiers.fine.hidden.pop_back(); }};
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
