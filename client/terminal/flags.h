#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include "core/base/text.h"

// What the command lines of all three programs share.
namespace ventral {

// No flag takes a secret itself, which other users of the machine could see.
inline void AddAccessFile(CLI::App& app, const char* flag, std::string& path,
                          const char* description) {
  app.add_option(flag, path, description)->type_name("FILE")->group("Access");
}

inline CLI::Option* AddDinoFlag(CLI::App& app, std::string& folder) {
  return app
      .add_option(
          "--dinov2", folder,
          "The folder of facebook/dinov2-small, for enrollment (default: the installed one)")
      ->type_name("FOLDER");
}

// CLI11 quotes the words that it refuses, and an address can hold a password.
inline void HideAddressesInFailures(CLI::App& app) {
  app.failure_message([](const CLI::App* app, const CLI::Error& error) {
    return WithoutAddresses(CLI::FailureMessage::simple(app, error));
  });
}

}  // namespace ventral
