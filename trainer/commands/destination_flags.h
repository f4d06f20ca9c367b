#pragma once

#include <CLI/CLI.hpp>

#include "client/terminal/command_line.h"
#include "client/terminal/flags.h"
#include "trainer/enrollment/destination.h"

namespace ventral {

inline void AddDestinationFlags(CLI::App& command, DestinationOptions& options) {
  auto* gallery = command.add_option("--gallery", options.gallery,
                                     "Write to this file or URL (default: the server's default)");
  auto* model = command.add_option("--model", options.model,
                                   "The model to compute features with (default: the shipped one)");
  command.add_option("--server", options.server, "Send to the server at HOST:PORT instead")
      ->excludes(gallery, model, AddDinoFlag(command, options.dinov2));
  AddCredentialFlags(command, options.credentials);
}

}  // namespace ventral
