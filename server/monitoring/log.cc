#include "server/monitoring/log.h"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/wrappers.pb.h>
#include <grpc/support/log.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include "core/base/text.h"

namespace ventral {
namespace {

// A line's message as a JSON string.
class QuotedMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& line, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    google::protobuf::StringValue message;
    message.set_value(Printable({line.payload.data(), line.payload.size()}));
    std::string json;
    (void)google::protobuf::util::MessageToJsonString(message, &json);
    out.append(json);
  }

  [[nodiscard]] std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<QuotedMessage>();
  }
};

}  // namespace

void SetUpLog(const std::string& level, bool json) {
  spdlog::set_default_logger(std::make_shared<spdlog::logger>(
      "ventral", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()));
  spdlog::set_level(spdlog::level::from_str(level));
  if (json) {
    auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
    formatter->add_flag<QuotedMessage>('*').set_pattern(
        R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%*})");
    spdlog::set_formatter(std::move(formatter));
  }
  // gRPC's threads can log while the process ends, so they get a logger that is never destroyed.
  static auto* const logger = new std::shared_ptr<spdlog::logger>();
  *logger = spdlog::default_logger();
  gpr_set_log_function(
      [](gpr_log_func_args* line) { (*logger)->warn("gRPC: {}", Printable(line->message)); });
}

}  // namespace ventral
