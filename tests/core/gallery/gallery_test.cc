#include "core/gallery/gallery.h"

#include <map>
#include <thread>

#include "core/gallery/label.h"
#include "tests/core/gallery/additions.h"
#include "tests/core/gallery/stores.h"
#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

using enum Error::Code;

class GalleryTest : public StoreTest {
 protected:
  std::string location_ = NewLocation();
  std::unique_ptr<Gallery> gallery_ = OpenGallery(location_);
};

INSTANTIATE_TEST_SUITE_P(, GalleryTest, StoreTest::Stores(),
                         [](const auto& info) { return info.param; });

TEST_P(GalleryTest, GivesBackAViewAfterReopening) {
  const Addition mug = AdditionOf("mug", 1);
  gallery_->Add(mug);
  gallery_.reset();
  gallery_ = OpenGallery(location_);
  const int64_t id = gallery_->Find("mug").views.at(0).id;
  EXPECT_EQ(gallery_->ReadView(id), mug.views[0].stored);
  EXPECT_EQ(gallery_->ReadFeatures("hash", id), "features");
  EXPECT_EQ(gallery_->ReadFeatures("another hash", id), std::nullopt);
}

TEST_P(GalleryTest, RemembersWhereEachViewCameFrom) {
  Addition mug = AdditionOf("mug", 2);
  mug.views[1].source = {"杯子.mp4", 70'000, {1, 2, 3, 4}};
  mug.views[1].number = 5;
  const uint64_t version = gallery_->Add(mug).version;
  const std::map<int64_t, ViewHistory> histories = OpenGallery(location_)->ReadHistory("mug");
  ASSERT_EQ(histories.size(), 2);
  const ViewHistory& first = histories.begin()->second;
  const ViewHistory& second = histories.rbegin()->second;
  EXPECT_EQ(std::tie(first.source, first.enrollment, first.number),
            std::tuple(std::nullopt, version, 1));
  EXPECT_EQ(std::tie(second.source, second.number), std::tuple(mug.views[1].source, 5));
}

TEST_P(GalleryTest, UndoesAnEnrollmentOrSomeOfItsViewsAllAtOnceOrNotAtAll) {
  const uint64_t first = gallery_->Add(AdditionOf("mug", 4)).version;
  const uint64_t other = gallery_->Add(AdditionOf("can", 1)).version;
  gallery_->Add(AdditionOf("mug", 3, "key"));
  const int64_t id = gallery_->Find("mug").views[0].id;
  EXPECT_THAT([&] { gallery_->Undo("mug", std::nullopt, {1, 4}); }, Refuses(kNotFound, "number 4"));
  EXPECT_THAT([&] { gallery_->Undo("mug", other, {}); }, Refuses(kNotFound, "enrollment 2"));
  EXPECT_THAT([&] { gallery_->RemoveViews("mug", {id, 999}); }, Refuses(kNotFound, "999"));
  EXPECT_EQ(gallery_->Undo("mug", first, {2, 4, 2}).views_left, 5);
  EXPECT_EQ(gallery_->Undo("mug", std::nullopt, {}).views_removed, 3);
  EXPECT_FALSE(gallery_->FindReceipt(AdditionOf("mug", 0, "key")));
  EXPECT_EQ(gallery_->Undo("mug", std::nullopt, {3}).views_left, 1);
  EXPECT_EQ(gallery_->Find("mug").views[0].id, id);
  EXPECT_EQ(gallery_->Undo("mug", std::nullopt, {}).views_left, 0);
  EXPECT_EQ(gallery_->List().objects.size(), 1);
}

TEST_P(GalleryTest, KeepsAnyTextAsALabel) {
  for (const std::string label :
       {"[test]", "50% off?", "../x", "-x", "杯子", "'); DROP TABLE views;--", "007", "7", " a "}) {
    gallery_->Add(AdditionOf(label, 1));
    EXPECT_EQ(gallery_->Find(label).views.size(), 1) << label;
  }
  EXPECT_EQ(gallery_->List().objects.size(), 9);
}

TEST_P(GalleryTest, LabelsThatLookTheSameAreOneObject) {
  for (const char* label : {" mug ", "mug", "m\u200bug", "mug\u00a0", "\ufeffmug\u200d",
                            "cafe\u0301", "caf\u00e9", "a  b"})
    gallery_->Add(AdditionOf(label, 1));
  std::map<std::string, size_t> views;
  for (const ObjectEntry& object : gallery_->List().objects)
    views[object.label] = object.views.size();
  EXPECT_EQ(views, (std::map<std::string, size_t>{{"mug", 5}, {"caf\u00e9", 2}, {"a b", 1}}));
  EXPECT_THAT([&] { gallery_->Rename("a b", "mug "); }, Refuses(kAlreadyExists, "taken"));
}

TEST(Label, KeepsWhatShapesAnEmojiOrAScript) {
  for (const char* label :
       {"\u2764\ufe0f", "\U0001f469\u200d\U0001f527", "\u0645\u06cc\u200c\u0631"})
    EXPECT_EQ(NormalizeLabel(label), label);
  EXPECT_EQ(MatchLabel("\u2764", {"\u2764\ufe0f"}), "\u2764\ufe0f");
}

TEST_P(GalleryTest, LabelsThatWereStoredAsTheyCameStayReachable) {
  for (const char* label : {"mug", "mug ", "cafe\u0301", " a", "a "}) {
    Addition addition = AdditionOf(label, 1);
    addition.verbatim = true;
    gallery_->Add(addition);
  }
  EXPECT_EQ(gallery_->Add(AdditionOf("caf\u00e9", 1)).views_total, 2);
  EXPECT_THAT([&] { gallery_->Remove("a"); }, Refuses(kInvalidArgument, "several labels"));
  gallery_->Rename("mug ", "cup");
  EXPECT_EQ(gallery_->Find("mug").views.at(0).id, 1);
  EXPECT_EQ(gallery_->Find("cup").views.at(0).id, 2);
}

TEST_P(GalleryTest, RefusesALabelThatIsNotPlainText) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "empty"},
      {"  ", "empty"},
      {"\u200b", "empty"},
      {"a\nb", "control"},
      {std::string("a\0b", 3), "control"},
      {"\xc2\x9b", "control"},
      {"caf\xe9", "UTF-8"},
      {"\xc0\xaf", "UTF-8"},
      {std::string(kMaxLabelBytes + 1, 'a'), "limit is 255"}};
  gallery_->Add(AdditionOf("mug", 1));
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { gallery_->Add(AdditionOf(bad.first, 1)); },
                Refuses(kInvalidArgument, bad.second));
    EXPECT_THAT([&] { gallery_->Rename("mug", bad.first); }, Refuses(kInvalidArgument, bad.second));
  }
  EXPECT_EQ(gallery_->Version(), 1);
}

TEST_P(GalleryTest, RefusesViewsPastTheLimitAndSaysSo) {
  gallery_->Add(AdditionOf("mug", kMaxViewsPerObject));
  EXPECT_THAT([&] { gallery_->Add(AdditionOf("mug", 1)); },
              Refuses(kResourceExhausted, "limit of 144"));
}

TEST_P(GalleryTest, AnswersARetryWithTheFirstReceipt) {
  gallery_->Add(AdditionOf("mug", 3, "key"));
  gallery_->Add(AdditionOf("mug", 2));
  const Receipt retry = gallery_->Add(AdditionOf("mug", 3, "key"));
  EXPECT_TRUE(retry.repeated);
  EXPECT_EQ(retry.views_total, 3);
  EXPECT_EQ(retry.version, 1);
  EXPECT_EQ(gallery_->Find("mug").views.size(), 5);
}

TEST_P(GalleryTest, AKeyIsForgottenWithItsViews) {
  const Addition mug = AdditionOf("mug", 1, "key");
  gallery_->Add(mug);
  gallery_->Remove("mug");
  EXPECT_FALSE(gallery_->Add(mug).repeated);
  gallery_->Rename("mug", "cup");
  EXPECT_FALSE(gallery_->Add(mug).repeated);
  EXPECT_EQ(gallery_->List().objects.size(), 2);
}

TEST_P(GalleryTest, RefusesAKeyThatWasUsedForOtherInput) {
  Addition mug = AdditionOf("mug", 1, "key");
  mug.input_digest = "one video";
  gallery_->Add(mug);
  mug.input_digest = "another";
  EXPECT_THAT([&] { gallery_->Add(mug); }, Refuses(kAlreadyExists, "other input"));
}

TEST_P(GalleryTest, LeavesOutTheViewsThatAnObjectHasAlready) {
  Addition addition = AdditionOf("mug", 1);
  gallery_->Add(addition);
  EXPECT_TRUE(gallery_->Add(addition).repeated);
  EXPECT_EQ(gallery_->Version(), 1);
  addition.views.push_back(AdditionOf("mug", 1).views[0]);
  EXPECT_EQ(gallery_->Add(addition).views_total, 2);
  addition.label = "cup";
  EXPECT_EQ(gallery_->Add(addition).views_total, 2);
}

TEST_P(GalleryTest, ForgetsTheFeaturesOfARemovedViewAndNeverReusesItsId) {
  gallery_->Add(AdditionOf("mug", 1));
  const int64_t id = gallery_->Find("mug").views.at(0).id;
  gallery_->Remove("mug");
  gallery_->CacheFeatures("hash", {{id, "late"}});
  gallery_->Add(AdditionOf("mug", 1));
  EXPECT_GT(gallery_->Find("mug").views.at(0).id, id);
  EXPECT_EQ(gallery_->ReadView(id), std::nullopt);
  EXPECT_EQ(gallery_->ReadFeatures("hash", id), std::nullopt);
}

TEST_P(GalleryTest, LosesNothingWhenTwoConnectionsWriteAtOnce) {
  const auto add = [](Gallery* gallery) {
    for (int i = 0; i < 10; ++i) gallery->Add(AdditionOf("mug", 2));
  };
  const auto second = OpenGallery(location_);
  std::thread other(add, second.get());
  add(gallery_.get());
  other.join();
  EXPECT_EQ(gallery_->Version(), 20);
  EXPECT_EQ(second->Find("mug").views.size(), 40);
}

TEST_P(GalleryTest, ReadOnlyAccessChangesNothing) {
  gallery_->Add(AdditionOf("mug", 1));
  const auto reader = OpenGallery(location_, GalleryAccess::kReadOnly);
  const int64_t id = reader->Find("mug").views.at(0).id;
  reader->CacheFeatures("new hash", {{id, "features"}});
  EXPECT_EQ(reader->ReadFeatures("new hash", id), std::nullopt);
  EXPECT_THAT([&] { reader->Remove("mug"); }, Refuses(kFailedPrecondition, "read"));
}

}  // namespace
}  // namespace ventral::testing
