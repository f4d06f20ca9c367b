#include <gtest/gtest.h>

#include "tests/core/gallery/additions.h"
#include "tests/core/gallery/stores.h"
#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

using Corrections = StoreTest;
INSTANTIATE_TEST_SUITE_P(, Corrections, StoreTest::Stores(),
                         [](const auto& info) { return info.param; });

StoredView OtherThing(int number) { return {std::string("\0\xff", 2), std::to_string(number), {}}; }

TEST_P(Corrections, BelongToTheirObjectThroughARenameAndGoWithIt) {
  const auto gallery = OpenGallery(NewLocation());
  gallery->Add(AdditionOf("can", 1));
  gallery->Add(AdditionOf("mug", 1, "key"));
  const ObjectProperties properties{0.7F, 0.12F, {{"sku", "'; --\n杯"}, {"empty", ""}}};
  EXPECT_EQ(gallery->Update("mug", {properties}), 3);
  EXPECT_EQ(gallery->Update("mug", {properties}), 3);
  const auto [id, version] = gallery->AddCounterExample("mug", OtherThing(1));
  EXPECT_EQ(gallery->AddCounterExample("mug", OtherThing(1)).version, version);
  EXPECT_TRUE(gallery->Add(AdditionOf("mug", 1, "key")).repeated);
  gallery->Rename("mug", "a cup");

  const Catalog catalog = gallery->List();
  EXPECT_EQ(catalog.objects[0].properties, properties);
  EXPECT_EQ(catalog.objects[0].counter_examples, std::vector{id});
  EXPECT_EQ(catalog.objects[1].properties, ObjectProperties());
  EXPECT_EQ(gallery->ReadCounterExample(id), OtherThing(1));

  gallery->Update("a cup", {{{}, {}, {{"grip", "top"}}}, true, false, {"sku", "absent"}});
  EXPECT_EQ(gallery->Find("a cup").properties,
            ObjectProperties({{}, 0.12F, {{"empty", ""}, {"grip", "top"}}}));
  gallery->Remove("a cup");
  gallery->Add(AdditionOf("a cup", 1));
  EXPECT_EQ(gallery->Find("a cup").properties, ObjectProperties());
  EXPECT_FALSE(gallery->ReadCounterExample(id));
  EXPECT_GT(gallery->AddCounterExample("a cup", OtherThing(1)).id, id);
}

TEST_P(Corrections, WhatIsRefusedChangesNothing) {
  const auto gallery = OpenGallery(NewLocation());
  Addition full = AdditionOf("mug", 1);
  for (int i = 0; i < kMaxCounterExamples; ++i) full.counter_examples.push_back(OtherThing(i));
  gallery->Add(full);
  gallery->Add(AdditionOf("can", 1));
  const auto updating = [&](const ObjectProperties& properties) {
    return [=, &gallery] { gallery->Update("mug", {properties}); };
  };
  using enum Error::Code;
  EXPECT_THAT(updating({NAN, {}, {}}), Refuses(kInvalidArgument, "threshold"));
  EXPECT_THAT(updating({0.5F, 120, {}}), Refuses(kInvalidArgument, "meters"));
  EXPECT_THAT(updating({{}, {}, {{"", "x"}}}), Refuses(kInvalidArgument, "empty"));
  EXPECT_THAT(updating({{}, {}, {{"a", std::string(1, '\0')}}}), Refuses(kInvalidArgument, "NUL"));
  EXPECT_THAT(updating({{}, {}, {{"a", std::string(kMaxDataBytes, 'x')}}}),
              Refuses(kResourceExhausted, "4096"));
  EXPECT_THAT([&] { gallery->AddCounterExample("mug", OtherThing(-1)); },
              Refuses(kResourceExhausted, "64"));
  EXPECT_THAT(
      [&] { gallery->RemoveCounterExample("can", gallery->Find("mug").counter_examples[0]); },
      Refuses(kNotFound, "no counter-example"));
  EXPECT_EQ(gallery->Version(), 2);
}

}  // namespace
}  // namespace ventral::testing
