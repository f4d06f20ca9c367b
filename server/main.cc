#include <semaphore.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>

#include "core/current_error.h"
#include "core/gallery/gallery.h"
#include "core/installation.h"
#include "core/pipeline/usable_cores.h"
#include "core/recognition/query.h"
#include "core/text.h"
#include "proto/transport.h"
#include "server/config_file.h"
#include "server/server.h"

namespace ventral {
namespace {

constexpr int kMostThreads = 256;      // oneTBB's own limit on a small machine.
constexpr int kLargestMinSize = 8192;  // Pixels: the side of the largest frame.

sem_t stop_requested;  // Posting to a semaphore is among the few things a signal handler may do.

void CatchStopSignals() {
  sem_init(&stop_requested, 0, 0);
  for (const int signal : {SIGINT, SIGTERM}) {
    std::signal(signal, [](int) { sem_post(&stop_requested); });
  }
}

int RunServer(int argc, char** argv) {
  ServerOptions options{.gallery = DefaultGalleryLocation(),
                        .model = ShippedModelPath(),
                        .listen = kDefaultAddress,
                        .threads = UsableCores()};
  CLI::App app("Recognizes enrolled objects in camera frames, over gRPC.", "ventral-server");
  app.set_version_flag("--version", VENTRAL_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--gallery", options.gallery, "The gallery file, created if absent");
  app.add_option("--model", options.model, "The model file");
  app.add_option("--listen", options.listen, "HOST:PORT; port 0 picks a free one");
  app.add_flag("--insecure", options.insecure,
               "Allow an address beyond loopback, open to anyone who can reach it");
  app.add_option("--threads", options.threads, "Frames to work on at once")
      ->check(CLI::Range(1, kMostThreads));
  app.add_option("--min-size", options.min_size,
                 "Longest side of the smallest object to search for, in pixels (default: a fifth "
                 "of the frame's shorter side)")
      ->check(CLI::Range(kSmallestMinSize, kLargestMinSize));
  app.add_option("--camera", options.cameras,
                 "A V4L2 device, an RTSP or MJPEG address, or a video file; can be repeated")
      ->type_name("NAME=SOURCE")
      ->default_str("");
  AddConfigFile(app);
  app.failure_message([](const CLI::App* app, const CLI::Error& error) {
    return WithoutAddresses(CLI::FailureMessage::simple(app, error));
  });
  CLI11_PARSE(app, argc, argv);

  const Server server(options);
  CatchStopSignals();  // Only now, so that a signal still ends a long start at once.
  std::cout << "Listening on " << server.address() << '\n' << std::flush;
  while (sem_wait(&stop_requested) != 0) {
  }
  spdlog::info("stopping");
  return 0;
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) {
  try {
    spdlog::set_default_logger(spdlog::stderr_color_mt("ventral"));
    return ventral::RunServer(argc, argv);
  } catch (...) {
    spdlog::error("{}", ventral::Printable(ventral::CurrentError().what()));
    return 1;
  }
}
