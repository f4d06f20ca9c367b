#include "core/gallery/postgres/postgres.h"

#include <libpq-fe.h>
#include <poll.h>

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <utility>

namespace ventral::sql {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kAnswerLimit(15);  // Longer than a write waits for another.
constexpr std::chrono::milliseconds kReconnectPause(300);

// PostgreSQL's fixed numbers for its types.
constexpr Oid kBytea = 17;
constexpr Oid kInt8 = 20;
constexpr Oid kText = 25;
constexpr Oid kFloat8 = 701;

std::string FirstLine(const char* text) {
  const std::string all = text != nullptr ? text : "";
  return all.substr(0, all.find('\n'));
}

// libpq quotes what it cannot parse, and takes part of a password with @ or / for a host or a port.
void CheckUrl(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  const bool parsed = options != nullptr;
  PQconninfoFree(options);
  const size_t at = url.rfind('@');
  if (parsed && (at == std::string::npos || url.find_first_of("@/?", url.find("://") + 3) == at))
    return;
  throw Error(Error::Code::kInvalidArgument,
              "the gallery's URL must be postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with any @ "
              "/ ? or % in a name or password percent-encoded");
}

Error ToError(const PGresult* result) {
  const std::string state = FirstLine(PQresultErrorField(result, PG_DIAG_SQLSTATE));
  const std::string cause = FirstLine(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
  using enum Error::Code;
  // By the classes of the manual's appendix "PostgreSQL Error Codes".
  constexpr auto kClasses =
      std::to_array<std::pair<const char*, Error::Code>>({{"22", kInvalidArgument},
                                                          {"25", kFailedPrecondition},
                                                          {"42", kFailedPrecondition},
                                                          {"40", kUnavailable},
                                                          {"55", kUnavailable},
                                                          {"57", kUnavailable},
                                                          {"53", kResourceExhausted},
                                                          {"XX001", kDataLoss}});
  const auto* known = std::ranges::find_if(
      kClasses, [&](const auto& entry) { return state.starts_with(entry.first); });
  return {known != kClasses.end() ? known->second : kInternal,
          "the gallery's database refuses: " + cause};
}

// Parameters in the binary format.
struct Packed {
  void operator()(int64_t number) { AddNumber(kInt8, number); }
  void operator()(std::optional<float> real) {
    real ? AddNumber(kFloat8, std::bit_cast<int64_t, double>(*real)) : Add(kFloat8, nullptr, 0);
  }
  void operator()(std::string_view text) {
    Add(kText, text.empty() ? "" : text.data(), text.size());
  }
  void operator()(Blob blob) {
    Add(kBytea, blob.bytes.empty() ? "" : blob.bytes.data(), blob.bytes.size());
  }

  void AddNumber(Oid type, int64_t bits) {
    Add(type, reinterpret_cast<const char*>(&numbers.emplace_back(htobe64(bits))), sizeof(bits));
  }

  void Add(Oid type, const char* bytes, size_t size) {
    types.push_back(type);
    values.push_back(bytes);
    sizes.push_back(static_cast<int>(size));
    formats.push_back(1);
  }

  std::deque<uint64_t> numbers;
  std::vector<Oid> types;
  std::vector<const char*> values;
  std::vector<int> sizes;
  std::vector<int> formats;
};

// A gallery asks for no other types than these four, and smaller integers that are not negative.
Value Unpack(const PGresult* result, int row, int column) {
  if (PQgetisnull(result, row, column) != 0) return {};
  const std::string_view bytes(PQgetvalue(result, row, column), PQgetlength(result, row, column));
  const Oid type = PQftype(result, column);
  if (type == kBytea || type == kText) return std::string(bytes);
  uint64_t bits = 0;
  for (const uint8_t byte : bytes) bits = bits << 8U | byte;
  return type == kFloat8 ? Value(std::bit_cast<double>(bits)) : Value(static_cast<int64_t>(bits));
}

}  // namespace

Postgres::Postgres(std::string url, std::string begin_write)
    : url_(std::move(url)), begin_write_(std::move(begin_write)), connection_(nullptr, PQfinish) {
  CheckUrl(url_);
}

void Postgres::Connect() {
  if (outage_ && Clock::now() < next_attempt_) throw Error(*outage_);
  const std::array<const char*, 5> keys = {"connect_timeout", "fallback_application_name", "dbname",
                                           "client_encoding", nullptr};
  const std::array<const char*, 5> values = {"3", "ventral", url_.c_str(), "UTF8", nullptr};
  connection_.reset(PQconnectdbParams(keys.data(), values.data(), /*expand_dbname=*/1));
  if (PQstatus(connection_.get()) != CONNECTION_OK) {
    next_attempt_ = Clock::now() + kReconnectPause;
    Lose(PQerrorMessage(connection_.get()));
  }
  PQsetNoticeProcessor(
      connection_.get(), [](void* /*none*/, const char* /*notice*/) {}, nullptr);
  PQsetnonblocking(connection_.get(), 1);
}

void Postgres::Lose(const std::string& cause) {
  outage_.emplace(Error::Code::kUnavailable,
                  "the gallery's database cannot be reached: " + FirstLine(cause.c_str()));
  connection_.reset();
  throw Error(*outage_);
}

// libpq's own waits have no end, and a database that hangs does not close its sockets.
void Postgres::Await(short events, Clock::time_point deadline) {
  pollfd socket{PQsocket(connection_.get()), events, 0};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  if (left.count() <= 0 || poll(&socket, 1, static_cast<int>(left.count())) == 0)
    Lose("it does not answer");
  if (PQconsumeInput(connection_.get()) == 0) Lose("the connection was lost");
}

Postgres::Result Postgres::Collect(bool sent) {
  const Clock::time_point deadline = Clock::now() + kAnswerLimit;
  if (!sent) Lose("the connection was lost");
  while (PQflush(connection_.get()) != 0) Await(POLLIN | POLLOUT, deadline);
  for (Result last(nullptr, PQclear);;) {  // A script stops at its first error.
    while (PQisBusy(connection_.get()) != 0) Await(POLLIN, deadline);
    if (PGresult* next = PQgetResult(connection_.get())) {
      last.reset(next);
      continue;
    }
    if (PQstatus(connection_.get()) != CONNECTION_OK) Lose("the connection was lost");
    if (PQresultStatus(last.get()) == PGRES_FATAL_ERROR) throw ToError(last.get());
    return last;
  }
}

// Outside a transaction nothing is written, so after a restart of the database it can be sent
// again.
Postgres::Result Postgres::Exchange(const std::function<int()>& send) {
  if (connection_) {
    try {
      return Collect(send() != 0);
    } catch (const Error&) {
      if (connection_ || in_transaction_) throw;
    }
  }
  Connect();
  return Collect(send() != 0);
}

std::string Postgres::Address() const {
  const PGconn* connection = connection_.get();
  return std::string(PQhost(connection)) + ":" + PQport(connection) + "/" + PQdb(connection);
}

void Postgres::RunScript(const std::string& sql) {
  Exchange([&] { return PQsendQuery(connection_.get(), sql.c_str()); });
}

std::vector<Row> Postgres::Query(const char* sql, const std::vector<Parameter>& parameters) {
  Packed packed;
  for (const Parameter& parameter : parameters) std::visit(packed, parameter);
  const Result result = Exchange([&] {
    return PQsendQueryParams(connection_.get(), sql, static_cast<int>(parameters.size()),
                             packed.types.data(), packed.values.data(), packed.sizes.data(),
                             packed.formats.data(), 1);
  });
  std::vector<Row> rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column)
      rows[row].values.push_back(Unpack(result.get(), row, column));
  }
  return rows;
}

void Postgres::Begin(Intent intent) {
  try {
    RunScript(intent == Intent::kRead ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
                                      : begin_write_);
  } catch (const Error&) {
    connection_.reset();  // It may have begun.
    throw;
  }
  in_transaction_ = true;
}

void Postgres::Commit() {
  RunScript("COMMIT");
  in_transaction_ = false;
}

void Postgres::RollBack() noexcept {
  try {
    if (in_transaction_ && connection_) RunScript("ROLLBACK");
  } catch (...) {
    connection_.reset();  // Which rolls back too.
  }
  in_transaction_ = false;
}

}  // namespace ventral::sql
