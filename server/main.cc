#include <semaphore.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <iostream>
#include <opencv2/core/utility.hpp>

#include "client/terminal/flags.h"
#include "core/base/current_error.h"
#include "core/base/installation.h"
#include "core/base/resources.h"
#include "core/base/text.h"
#include "core/gallery/gallery.h"
#include "core/recognition/query.h"
#include "proto/cpp/transport.h"
#include "server/config_file.h"
#include "server/monitoring/log.h"
#include "server/security/credentials_command.h"
#include "server/server.h"

namespace ventral {
namespace {

constexpr int kMostThreads = 256;            // oneTBB's own limit on a small machine.
constexpr int kLargestMinSize = 8192;        // Pixels: the side of the largest square frame.
constexpr int kLongestEnrollSeconds = 1500;  // Within the limit on the whole call.

// After this a stop no longer waits, as for a gallery that another program holds. Nothing is lost
// by that: a change is either committed or unacknowledged.
constexpr int kStopSeconds = 4;

sem_t stop_requested;  // Posting to a semaphore is among the few things a signal handler may do.

void Serve(const ServerOptions& options) {
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, [](int) { _exit(0); });
  cv::setNumThreads(0);  // Its own arena would compete with the pipeline's.
  const Server server(options);
  sem_init(&stop_requested, 0, 0);
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int) { sem_post(&stop_requested); });
  std::cout << "Listening on " << server.address() << '\n' << std::flush;
  while (sem_wait(&stop_requested) != 0) {
  }
  alarm(kStopSeconds);
  spdlog::info("stopping");
}

void AddServingFlags(CLI::App& app, ServerOptions& options) {
  app.add_option("--gallery", options.gallery,
                 "A file, created if absent, or a postgresql:// URL (default: VENTRAL_GALLERY, or "
                 "ventral/gallery.db in the XDG data folder)");
  app.add_option("--model", options.model, "The model file")->capture_default_str();
  app.add_option("--listen", options.listen, "HOST:PORT; port 0 picks a free one")
      ->capture_default_str();
  app.add_option("--threads", options.threads, "Frames to work on at once")
      ->check(CLI::Range(1, kMostThreads))
      ->capture_default_str();
  app.add_option("--min-size", options.min_size,
                 "Longest side of the smallest object to search for, in pixels (default: a fifth "
                 "of the frame's shorter side)")
      ->check(CLI::Range(kSmallestMinSize, kLargestMinSize));
  app.add_option("--camera", options.cameras,
                 "A V4L2 device, an RTSP or MJPEG address, or a video file; can be repeated")
      ->type_name("NAME=SOURCE");
  app.add_option("--camera-pin", options.camera_pins,
                 "Accept only the certificate with this SHA-256 fingerprint from that camera")
      ->type_name("NAME=FINGERPRINT");
  app.add_option("--camera-intrinsics", options.camera_intrinsics,
                 "Estimate positions for that camera, from the objects' sizes")
      ->type_name("NAME=FX,FY,CX,CY");
  AddDinoFlag(app, options.dinov2);
  app.add_option("--enroll-timeout", options.enroll_seconds,
                 "Seconds after which the trainer of an upload is ended")
      ->check(CLI::Range(1, kLongestEnrollSeconds))
      ->capture_default_str();
  app.add_option("--monitor", options.monitor, "Serve /livez, /readyz and /metrics over plain HTTP")
      ->type_name("HOST:PORT");
}

void AddAccessFlags(CLI::App& app, AccessOptions& access) {
  AddAccessFile(app, "--tls-cert", access.tls_cert, "The server's certificate chain, in PEM");
  AddAccessFile(app, "--tls-key", access.tls_key, "Its key");
  AddAccessFile(app, "--recognize-token-file", access.recognize_token_file,
                "Tokens that can look (or VENTRAL_RECOGNIZE_TOKEN)");
  AddAccessFile(app, "--manage-token-file", access.manage_token_file,
                "Tokens that can also change and export (or VENTRAL_MANAGE_TOKEN)");
  AddAccessFile(app, "--client-ca", access.client_ca,
                "Also require a client certificate from this authority");
  app.add_flag("--insecure", access.insecure,
               "Listen beyond loopback without TLS and tokens, open to anyone")
      ->group("Access");
}

void AddMqttFlags(CLI::App& app, MqttOptions& mqtt) {
  CLI::Option* broker = app.add_option("--mqtt", mqtt.broker, "Publish events to this broker")
                            ->type_name("HOST:PORT")
                            ->group("Events");
  for (CLI::Option* option :
       {app.add_option("--mqtt-topic", mqtt.topic, "The start of each topic")
            ->capture_default_str(),
        app.add_option("--mqtt-user", mqtt.user, "The name to log in with"),
        app.add_option("--mqtt-password-file", mqtt.password_file,
                       "Its password (or VENTRAL_MQTT_PASSWORD)")
            ->type_name("FILE"),
        app.add_option("--mqtt-ca", mqtt.ca, "Use TLS, and trust this authority")
            ->type_name("FILE"),
        app.add_flag("--mqtt-tls", mqtt.tls, "Use TLS, and trust the system's authorities")}) {
    option->group("Events")->needs(broker);
  }
}

int RunServer(int argc, char** argv) {
  ServerOptions options;
  options.gallery = DefaultGalleryLocation();
  options.model = ShippedModelPath();
  options.listen = kDefaultAddress;
  options.threads = UsableCores();
  std::string log_level = "info";
  bool log_json = false;
  CLI::App app("Recognizes enrolled objects in camera frames, over gRPC.", "ventral-server");
  app.set_version_flag("--version", VENTRAL_VERSION);
  AddConfigFile(app);
  AddServingFlags(app, options);
  app.add_option("--log-level", log_level, "The least grave lines to log")
      ->check(CLI::IsMember({"debug", "info", "warning", "error"}))
      ->capture_default_str();
  app.add_flag("--log-json", log_json, "Log a JSON object on each line");
  AddAccessFlags(app, options.access);
  AddMqttFlags(app, options.mqtt);

  std::string folder;
  std::vector<std::string> hosts;
  auto* credentials = app.add_subcommand("credentials", "Make a certificate and tokens for a LAN");
  credentials->add_option("FOLDER", folder, "Where to write them")->required();
  credentials
      ->add_option("--host", hosts, "Another name or address that clients use; can be repeated")
      ->allow_extra_args(false);

  HideAddressesInFailures(app);
  CLI11_PARSE(app, argc, argv);
  SetUpLog(log_level, log_json);
  // A full quota or a peer that has gone is an error for its caller, not the end of the server.
  for (const int signal : {SIGXFSZ, SIGPIPE}) std::signal(signal, SIG_IGN);
  credentials->parsed() ? WriteCredentials(folder, hosts) : Serve(options);
  return 0;
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) {
  try {
    ventral::SetUpLog("info", false);
    return ventral::RunServer(argc, argv);
  } catch (...) {
    spdlog::error("{}", ventral::Printable(ventral::CurrentError().what()));
    return 1;
  }
}
