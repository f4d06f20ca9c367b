#include "proto/cpp/secret.h"

#include <utf8.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "core/base/error.h"
#include "core/base/files.h"

namespace ventral {
namespace {

constexpr size_t kLeastTokenLength = 16;  // Nothing slows down guessing, so it must be hopeless.

}  // namespace

// A path that cannot be read is not quoted: the secret itself may have been given in its place.
std::string ReadSecretText(const std::string& path, const std::string& what) {
  const std::string text = ReadFile(path, "the file of " + what);
  return text.substr(utf8::starts_with_bom(text) ? 3 : 0);
}

std::string ReadPem(const std::string& path, const std::string& what) {
  std::string text = ReadSecretText(path, what);
  if (text.find("-----BEGIN ") != std::string::npos) return text;
  throw Error(Error::Code::kInvalidArgument, path + " is not a PEM file");
}

std::vector<std::string> ReadTokens(const std::string& path, const char* variable) {
  const char* value = std::getenv(variable);
  if (path.empty() && (value == nullptr || *value == '\0')) return {};
  std::istringstream text(path.empty() ? value : ReadSecretText(path, "a token"));
  std::vector<std::string> tokens;
  for (std::string token; text >> token;) tokens.push_back(token);
  const auto is_sound = [](const std::string& token) {
    return token.size() >= kLeastTokenLength &&
           std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
  };
  if (!tokens.empty() && std::ranges::all_of(tokens, is_sound)) return tokens;
  throw Error(Error::Code::kInvalidArgument,
              (path.empty() ? variable : path) + " must hold only tokens: each at least " +
                  std::to_string(kLeastTokenLength) +
                  " ASCII characters, with no space, saved as UTF-8");
}

}  // namespace ventral
