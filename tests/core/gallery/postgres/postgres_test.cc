#include "core/gallery/postgres/postgres.h"

#include <csignal>
#include <future>

#include "tests/core/gallery/additions.h"
#include "tests/core/gallery/stores.h"
#include "tests/support/refusal.h"

namespace ventral::testing {
namespace {

using enum Error::Code;

class PostgresGallery : public ::testing::Test {
 protected:
  std::string url_ = SharedPostgres().NewDatabase();
};

TEST_F(PostgresGallery, ReplicasThatStartTogetherMakeOneSchema) {
  std::vector<std::future<Receipt>> starts(4);
  for (auto& start : starts)
    start = std::async(std::launch::async,
                       [&] { return OpenGallery(url_)->Add(AdditionOf("mug", 1)); });
  for (auto& start : starts) start.get();
  EXPECT_EQ(OpenGallery(url_)->Find("mug").views.size(), 4);
}

TEST_F(PostgresGallery, RefusesAForeignOrNewerSchema) {
  PostgresServer::Run(url_, "CREATE SCHEMA ventral; CREATE TABLE ventral.notes (text text)");
  EXPECT_THAT([&] { OpenGallery(url_); }, Refuses(kFailedPrecondition, "not a Ventral gallery"));
  PostgresServer::Run(url_, "DROP TABLE ventral.notes");
  OpenGallery(url_);
  PostgresServer::Run(url_, "UPDATE ventral.gallery SET format = 1000");
  EXPECT_THAT([&] { OpenGallery(url_); }, Refuses(kFailedPrecondition, "newer Ventral"));
}

TEST_F(PostgresGallery, TheReleasedFormatOpensWhole) {
  std::ostringstream dump;
  dump << std::ifstream(SourceFile("tests/formats/gallery-1.sql")).rdbuf();
  PostgresServer::Run(url_, dump.str());
  const auto gallery = OpenGallery(url_);
  const ObjectEntry object = gallery->Find("箱");
  ASSERT_EQ(object.views.size(), 3);
  EXPECT_EQ(object.views[1].turn_degrees, 120);
  EXPECT_FALSE(DecodeView(gallery->ReadView(object.views[2].id).value()).bgr.empty());
  EXPECT_EQ(gallery->Add(AdditionOf("箱", 1)).views_total, 4);
  gallery->Update("箱", {{0.7F, {}, {{"sku", "7"}}}});
  gallery->AddCounterExample("箱", gallery->ReadView(object.views[2].id).value());
  EXPECT_EQ(gallery->List().objects.at(0).properties.data.size(), 1);
}

TEST_F(PostgresGallery, ProgramsThatShareAPooledSessionLeaveNothingInIt) {
  const std::string pooled = SharedPostgres().Pooled(url_);
  const auto server = OpenGallery(pooled);
  server->Add(AdditionOf("mug", 1));
  const auto trainer = OpenGallery(pooled, GalleryAccess::kReadOnly);
  EXPECT_EQ(trainer->List().objects.size(), 1);
  EXPECT_EQ(server->Add(AdditionOf("mug", 1)).views_total, 2);
  EXPECT_EQ(sql::Postgres(pooled, "")
                .Run("SELECT count(*) FROM pg_settings WHERE source = 'session' AND name <> "
                     "'application_name'"),
            0);

  PostgresServer::Run(pooled, "SET search_path = public; SET default_transaction_read_only = on");
  server->Add(AdditionOf("mug", 1));
  EXPECT_EQ(trainer->Version(), 3);
}

TEST_F(PostgresGallery, NoErrorQuotesAPassword) {
  const std::string place = url_.substr(url_.find('@'));
  for (const char* password :
       {"swordfish", "a@swordfish", "swordfish/a", "swordfish%", "swordfish?a"}) {
    EXPECT_THAT([&] { OpenGallery("postgresql://ventral:" + (password + place)); },
                ::testing::ThrowsMessage<Error>(::testing::Not(::testing::HasSubstr("swordfish"))));
  }
}

TEST_F(PostgresGallery, ADatabaseThatHangsIsUnavailableAndThenFoundAgain) {
  const auto gallery = OpenGallery(url_);
  SharedPostgres().SignalAll(SIGSTOP);
  EXPECT_THAT([&] { gallery->Add(AdditionOf("mug", 1)); },
              Refuses(kUnavailable, "cannot be reached"));
  SharedPostgres().SignalAll(SIGCONT);
  ASSERT_TRUE(Eventually(
      [&] { return !::testing::Value([&] { gallery->Version(); }, ::testing::Throws<Error>()); }));
  EXPECT_EQ(gallery->Add(AdditionOf("mug", 1)).version, 1);
}

}  // namespace
}  // namespace ventral::testing
