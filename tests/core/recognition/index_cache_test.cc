#include "core/recognition/cache/index_cache.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <set>

#include "core/base/files.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/skim/skim.h"
#include "tests/core/recognition/solids.h"
#include "tests/support/scratch_folder.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::SizeIs;

class IndexCacheTest : public ::testing::Test {
 protected:
  static constexpr int kFillerViews = 128;

  // Objects of many views that cost little. Their pixels are never read.
  void AddFiller(size_t views) {
    static const std::string features = DescribeView(
        *ShippedModel(), {GenerateBackdrop({200, 12}, 1), cv::Mat1b(cv::Size(200, 12), 255)});
    for (size_t added = 0; added < views; added += kFillerViews) {
      Addition filler{"filler " + std::to_string(fillers_++), {}, ShippedModel()->hash(), ""};
      for (int i = 0; i < kFillerViews; ++i)
        filler.views.push_back({{std::to_string(i), "mask", {}}, features});
      gallery_->Add(filler);
    }
  }

  void AddSolid(const std::string& label, int solid) {
    gallery_->Add(TurnOfSolid(label, solid, 4));
  }

  void Start() { index_ = LoadIndex(*gallery_, ShippedModel()); }
  void Refresh() { index_ = LoadIndex(*gallery_, ShippedModel(), index_.get()); }

  [[nodiscard]] std::vector<Detection> Find(uint64_t solid) const {
    return Look(index_, ComposeScene({.solid = solid, .turn_degrees = 90}).bgr).detections;
  }

  [[nodiscard]] std::vector<std::string> Labels(uint64_t solid) const {
    std::vector<std::string> labels;
    for (const Detection& found : Find(solid)) labels.push_back(found.label);
    return labels;
  }

  [[nodiscard]] std::set<fs::path> Files() const {
    std::error_code absent;
    return {fs::directory_iterator(folder_, absent), {}};
  }

  ScratchFolder scratch_;
  fs::path path_ = scratch_ / "gallery.db";
  fs::path folder_ = scratch_ / "gallery.db-index";
  std::unique_ptr<Gallery> gallery_ = OpenGallery(path_);
  std::shared_ptr<const Index> index_;
  int fillers_ = 0;
};

TEST_F(IndexCacheTest, AMappedIndexAnswersAsOneInMemoryDoes) {
  AddSolid("a", 1);
  AddFiller(5 * IndexCache::kLooseViews);  // Several batches.
  AddSolid("z", 2);
  Query classify;
  classify.task = Query::Task::kClassify;
  const cv::Mat close_up = ComposeScene({2, 90, 122, {64, 64}, {128, 128}}).bgr;
  const auto answers = [&] {
    return std::tuple(Find(1).at(0).score, Find(2).at(0).box,
                      Look(index_, close_up, classify).ranking.at(0).label);
  };
  index_ = LoadIndex(*OpenGallery(path_, GalleryAccess::kReadOnly), ShippedModel());
  EXPECT_THAT(Files(), IsEmpty());
  const auto in_memory = answers();

  Start();
  const std::set<fs::path> files = Files();
  ASSERT_THAT(files, SizeIs(1));
  EXPECT_EQ(fs::status(*files.begin()).permissions(), fs::perms::owner_read);
  EXPECT_EQ(answers(), in_memory);
  Start();
  EXPECT_EQ(Files(), files);
  EXPECT_EQ(index_->Find("z")->segment->path, *files.begin());
  EXPECT_EQ(answers(), in_memory);
}

TEST_F(IndexCacheTest, ASkimReadsTheFileAndWhatCameSinceAndNotWhatWasRemoved) {
  AddFiller(IndexCache::kLooseViews);
  for (const int solid : {1, 2}) AddSolid(std::to_string(solid), solid);
  Start();
  gallery_->Remove("2");
  AddSolid("3", 3);
  Refresh();
  const auto best = [&](uint64_t solid) {
    const ImagePyramid picture(ComposeScene({.solid = solid, .turn_degrees = 90}).bgr);
    const std::vector<Place> places =
        Skim(Examiner(dynamic_cast<const RealtimeIndex&>(*index_), picture), 0, {});
    return places.empty() ? "" : index_->objects().at(places[0].object)->label;
  };
  EXPECT_EQ(best(1), "1");
  EXPECT_NE(best(2), "2");
  EXPECT_EQ(best(3), "3");
}

TEST_F(IndexCacheTest, SmallChangesWriteNothing) {
  for (const int solid : {4, 2, 3}) AddSolid(std::to_string(solid), solid);
  AddFiller(IndexCache::kLooseViews);
  Start();
  const std::set<fs::path> files = Files();
  gallery_->Remove("4");
  gallery_->Rename("2", "two");
  gallery_->Add(TurnOfSolid("3", 3, 6));
  AddSolid("5", 5);
  for (const bool restart : {false, true}) {
    restart ? Start() : Refresh();
    EXPECT_EQ(Files(), files);
    EXPECT_THAT(Labels(4), IsEmpty());
    EXPECT_THAT(Labels(2), ElementsAre("two"));
    EXPECT_THAT(Labels(3), ElementsAre("3"));
    EXPECT_THAT(Labels(5), ElementsAre("5"));
  }
}

TEST_F(IndexCacheTest, FollowsAnyRunOfChangesWithFewFiles) {
  constexpr std::array kUnlike{2, 3, 4};
  cv::RNG random(1);
  std::set<int> enrolled;
  Start();
  for (int step = 0; step < 16; ++step) {
    const int solid = kUnlike[random(kUnlike.size())];
    if (enrolled.erase(solid) > 0) {
      gallery_->Remove(std::to_string(solid));
    } else {
      enrolled.insert(solid);
      AddSolid(std::to_string(solid), solid);
    }
    AddFiller(random.uniform(0, 1200));
    for (const ObjectEntry& object : gallery_->List().objects) {
      if (object.views.size() == kFillerViews && random(30) == 0) gallery_->Remove(object.label);
    }
    random(4) == 0 ? Start() : Refresh();
    EXPECT_LE(Files().size(), 3) << step;
    for (const int shown : kUnlike) {
      EXPECT_EQ(Labels(shown), std::vector(enrolled.count(shown), std::to_string(shown))) << step;
    }
  }
  for (const ObjectEntry& object : gallery_->List().objects) gallery_->Remove(object.label);
  Refresh();
  EXPECT_THAT(Files(), IsEmpty());
}

TEST_F(IndexCacheTest, AnotherGalleryWithTheSameIdsIsNotServedFromTheOldFiles) {
  for (const int solid : {3, 2}) {
    gallery_.reset();
    fs::remove(path_);
    gallery_ = OpenGallery(path_);
    AddSolid("mug", solid);
    AddFiller(IndexCache::kLooseViews);
    Start();
  }
  EXPECT_THAT(Labels(3), IsEmpty());
  EXPECT_THAT(Labels(2), ElementsAre("mug"));
  EXPECT_THAT(Files(), SizeIs(1));
}

TEST_F(IndexCacheTest, AFileThatWasChangedOrCutShortIsMadeAgain) {
  AddSolid("mug", 1);
  AddFiller(IndexCache::kLooseViews);
  Start();
  for (const bool cut : {false, true}) {
    index_.reset();
    const fs::path file = *Files().begin();
    std::string bytes = ReadFile(file);
    cut ? bytes.resize(bytes.size() / 2) : (void)bytes.replace(bytes.size() / 2, 6, "damage");
    fs::remove(file);
    WriteFile(file, bytes);
    Start();
    EXPECT_THAT(Labels(1), ElementsAre("mug"));
    EXPECT_THAT(Files(), ElementsAre(::testing::Ne(file)));
  }
}

TEST_F(IndexCacheTest, AFolderThatCannotBeWrittenCostsOnlyMemory) {
  WriteFile(folder_, "in the way");
  AddSolid("mug", 1);
  AddFiller(IndexCache::kLooseViews);
  Start();
  EXPECT_THAT(Labels(1), ElementsAre("mug"));
}

TEST_F(IndexCacheTest, OneObjectOfAFileCanBeSearchedAlone) {
  AddSolid("mug", 1);
  AddSolid("box", 3);
  AddFiller(IndexCache::kLooseViews);
  Start();
  index_ = ShippedModel()->MakeIndex({{index_->objects().back()}});
  EXPECT_THAT(Labels(1), ElementsAre("mug"));
  EXPECT_THAT(Labels(3), IsEmpty());
}

}  // namespace
}  // namespace ventral::testing
