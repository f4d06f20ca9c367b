#pragma once

#include <CLI/CLI.hpp>

#include "client/credentials.h"
#include "client/terminal/flags.h"
#include "core/base/text.h"

// What the command lines of `ventral` and `ventral-trainer` share.
namespace ventral {

inline void AddCredentialFlags(CLI::App& app, Credentials& credentials) {
  credentials = Credentials::FromEnvironment();
  AddAccessFile(app, "--ca", credentials.ca_file,
                "Use TLS, and trust this certificate (or VENTRAL_CA)");
  app.add_flag("--tls", credentials.tls,
               "Use TLS, and trust the system's authorities (or VENTRAL_TLS=1)")
      ->group("Access");
  AddAccessFile(app, "--token-file", credentials.token_file,
                "Holds the token (or VENTRAL_TOKEN_FILE, or VENTRAL_TOKEN)");
  AddAccessFile(app, "--cert", credentials.cert_file, "A client certificate (or VENTRAL_CERT)");
  AddAccessFile(app, "--key-file", credentials.key_file, "Its key (or VENTRAL_KEY)");
}

// Runs the subcommand, or says what is wrong with the words. Returns the exit status.
inline int RunCommandLine(CLI::App& app, int argc, char** argv) {
  // CLI11 reads "[a,b]" as a list, but here it is a label or a file. A closing NUL hides it.
  std::vector<std::string> words(std::reverse_iterator(argv + argc),
                                 std::reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.ends_with(']')) word += '\0';
  }
  for (std::vector<CLI::App*> apps = {&app}; !apps.empty();) {
    CLI::App* next = apps.back();
    apps.pop_back();
    for (CLI::App* child : next->get_subcommands({})) apps.push_back(child);
    for (CLI::Option* option : next->get_options()) {
      option->transform([](const std::string& word) { return word.substr(0, word.find('\0')); });
    }
  }
  HideAddressesInFailures(app);
  try {
    app.parse(words);
    return 0;
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  }
}

}  // namespace ventral
