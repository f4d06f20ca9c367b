#include "core/cortex/it.h"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "core/base/files.h"
#include "core/media/image.h"
#include "tests/support/every_target.h"
#include "tests/support/process.h"
#include "tests/support/scenes.h"

namespace ventral {
namespace {

// `./run teach` writes both files beside the weights, with the answers of the network in floats.
TEST(It, GivesTheCellsOfTheNetworkThatWasTaught) {
  const cv::Mat picture = ReadImage(testing::SourceFile("tests/core/cortex/it_picture.png")).bgr;
  const std::vector<std::vector<float>> thousandths =
      nlohmann::json::parse(ReadFile(testing::SourceFile("tests/core/cortex/it_cells.json")));
  testing::ForEveryTarget([&] {
    const CellGrid grid = testing::ShippedModel()->SeeWithIt(picture);
    ASSERT_EQ(grid.cells.size(), thousandths.size());
    for (size_t i = 0; i < thousandths.size(); ++i) {
      float product = 0;
      for (int n = 0; n < kCellNumbers; ++n) {
        product += grid.cells[i][n] * thousandths[i].at(n) +
                   grid.tails[i][n] * thousandths[i].at(kCellNumbers + n);
      }
      EXPECT_NEAR(product / (1000 * kCellLength), 1, 0.02) << "cell " << i;
    }
  });
}

}  // namespace
}  // namespace ventral
