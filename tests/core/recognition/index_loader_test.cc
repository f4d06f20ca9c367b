#include "core/recognition/index_loader.h"

#include <gtest/gtest.h>

#include "core/recognition/views/known_object.h"
#include "tests/support/scenes.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

class IndexLoaderTest : public ::testing::Test {
 protected:
  ScratchFolder scratch_;
  std::unique_ptr<Gallery> gallery_ = OpenGallery(scratch_ / "gallery.db");
  std::shared_ptr<const Model> model_ = ShippedModel();
};

TEST_F(IndexLoaderTest, CachesWhatItComputesAndReplacesWhatIsDamaged) {
  Addition mug = TurnOfSolid("mug", 1, 2);
  mug.model_hash = model_->hash();
  mug.views[1].features = "damaged";
  gallery_->Add(mug);

  const auto index = LoadIndex(*gallery_, model_);
  const std::vector<KnownView>& views = index->objects().at(0)->views;
  ASSERT_EQ(views.size(), 2);
  EXPECT_EQ(views[1].turn_degrees, 180);
  for (size_t i = 0; i < views.size(); ++i) {
    EXPECT_TRUE(gallery_->ReadFeatures(model_->hash(), views[i].id) ==
                DescribeView(*model_, DecodeView(mug.views[i].stored)));
  }
  EXPECT_EQ(index->gallery_version(), gallery_->Version());
}

TEST_F(IndexLoaderTest, DoesNotReadThePixelsOfACachedView) {
  Addition mug = TurnOfSolid("mug", 1, 1);
  mug.model_hash = model_->hash();
  mug.views[0].features = DescribeView(*model_, DecodeView(mug.views[0].stored));
  mug.views[0].stored.pixels_jpeg = "would not decode";
  gallery_->Add(mug);
  EXPECT_EQ(LoadIndex(*gallery_, model_)->objects().size(), 1);
}

TEST_F(IndexLoaderTest, SharesOnlyTheObjectsThatDidNotChange) {
  for (const char* label : {"a", "b", "c"}) gallery_->Add(TurnOfSolid(label, 1, 1));
  const auto before = LoadIndex(*gallery_, model_);
  gallery_->Remove("b");
  gallery_->Rename("c", "b");

  const auto after = LoadIndex(*gallery_, model_, before.get());
  ASSERT_EQ(after->objects().size(), 2);
  EXPECT_EQ(after->objects()[0], before->objects()[0]);
  EXPECT_EQ(after->objects()[1]->label, "b");
  EXPECT_EQ(after->objects()[1]->views.at(0).id, before->objects()[2]->views.at(0).id);
}

}  // namespace
}  // namespace ventral::testing
