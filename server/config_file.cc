#include "server/config_file.h"

#include <toml++/toml.h>

#include "core/base/error.h"

namespace ventral {
namespace {

[[noreturn]] void Refuse(const toml::source_region& where, const std::string& cause) {
  throw Error(Error::Code::kInvalidArgument,
              "the config file, line " + std::to_string(where.begin.line) + ": " + cause);
}

std::string ToText(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* number = node.as_integer()) return std::to_string(number->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  Refuse(node.source(), "a value must be text in quotes, a whole number, true or false");
}

// CLI11's own reader cuts a value at a "#" and drops repeated keys, both in silence.
class Toml final : public CLI::ConfigBase {
 public:
  explicit Toml(const CLI::App& app) : app_(app) {}

  std::vector<CLI::ConfigItem> from_config(std::istream& input) const override {
    std::vector<CLI::ConfigItem> items;
    for (const auto& [key, node] : Parse(input)) {
      CLI::ConfigItem& item = items.emplace_back();
      item.name = key.str();
      const CLI::Option* option = app_.get_option_no_throw("--" + item.name);
      if (option == nullptr || !option->get_configurable()) {
        Refuse(key.source(),
               "\"" + item.name + "\" is not a key; the keys are the flags in --help");
      }
      if (const toml::array* list = node.as_array()) {
        for (const toml::node& entry : *list) item.inputs.push_back(ToText(entry));
        if (list->empty()) items.pop_back();
      } else {
        item.inputs = {ToText(node)};
      }
    }
    return items;
  }

 private:
  static toml::table Parse(std::istream& input) {
    try {
      return toml::parse(input);
    } catch (const toml::parse_error& error) {
      // Its description can quote a password.
      Refuse(
          error.source(),
          "this is not TOML. Save the file as UTF-8, give each key once, and put text in 'quotes'");
    }
  }

  const CLI::App& app_;
};

}  // namespace

void AddConfigFile(CLI::App& app) {
  app.set_config("--config", "", "A TOML file whose keys are these flags");
  app.config_formatter(std::make_shared<Toml>(app));
}

}  // namespace ventral
