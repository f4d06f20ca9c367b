#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <utility>

#include "client/web/routes.h"
#include "core/base/current_error.h"
#include "core/base/text.h"

namespace ventral {
namespace {

// With a parameter, which keeps httplib from compressing what only crosses loopback.
constexpr const char* kJsonType = "application/json; charset=utf-8";

std::string ToJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw Error(Error::Code::kInternal, status.ToString());
  return json;
}

}  // namespace

void FromJson(const std::string& json, google::protobuf::Message& message) {
  const auto status = google::protobuf::util::JsonStringToMessage(json, &message);
  Require(status.ok(), status.ToString());
}

std::string CurrentErrorJson() {
  const Error error = CurrentError();
  google::protobuf::Struct object;
  (*object.mutable_fields())["error"].set_string_value(Printable(error.what()));
  (*object.mutable_fields())["unavailable"].set_bool_value(error.code() ==
                                                           Error::Code::kUnavailable);
  return ToJson(object);
}

void Reply(const google::protobuf::Message& message, httplib::Response& response) {
  response.set_content(ToJson(message), kJsonType);
}

void Lines::Send(const google::protobuf::Message& message) const { Write(ToJson(message) + '\n'); }

void Lines::Heartbeat() const { Write("\n"); }

void Lines::Write(const std::string& line) const {
  if (!sink_.write(line.data(), line.size()))
    throw Error(Error::Code::kCancelled, "the page has gone");
}

void ReplyWithLines(std::function<void(Lines&)> produce, httplib::Response& response) {
  response.set_chunked_content_provider(
      "application/x-ndjson",
      [produce = std::move(produce)](size_t /*offset*/, httplib::DataSink& sink) {
        try {
          Lines lines(sink);
          produce(lines);
        } catch (...) {
          sink.os << CurrentErrorJson() + '\n';
        }
        sink.done();
        return true;
      });
}

}  // namespace ventral
