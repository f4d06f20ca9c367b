#include "client/web/web_server.h"

#include <spawn.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <iostream>

#include "client/web/routes.h"
#include "core/installation.h"
#include "proto/programs/http.h"

namespace ventral {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kMaxBodyBytes = 256 << 20;  // Over a minute of a phone's 1080p video.
constexpr size_t kThreads = 32;              // A connection holds one, and a browser opens six.

// The page can act with the user's token, so no other site may reach it: not by a request of its
// own, nor by a name that it points at this address.
bool IsFromOwnPage(const httplib::Request& request, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string suffix = ":" + std::to_string(port);
  if (host != "localhost" + suffix && host != kLoopback + suffix) return false;
  if (!request.has_header("Origin")) return request.method == "GET";
  return request.get_header_value("Origin") == "http://" + host;
}

// httplib would take a chunked or compressed body of any size.
bool HasPlainBody(const httplib::Request& request) {
  return !request.has_header("Transfer-Encoding") && !request.has_header("Content-Encoding") &&
         (request.method == "GET" || request.has_header("Content-Length"));
}

void OpenBrowser(std::string url) {
  if (std::getenv("DISPLAY") == nullptr && std::getenv("WAYLAND_DISPLAY") == nullptr) return;
  std::string program = "xdg-open";
  const std::array<char*, 3> argv = {program.data(), url.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawnp(nullptr, argv[0], &actions, nullptr, argv.data(),
               environ);  // Its address is printed too.
  posix_spawn_file_actions_destroy(&actions);
}

}  // namespace

void ServeWeb(Client& client, const WebOptions& options) {
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_payload_max_length(kMaxBodyBytes);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data: blob:; media-src blob:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  server.set_exception_handler([](const httplib::Request& /*request*/, httplib::Response& response,
                                  const std::exception_ptr& /*current*/) {
    response.status = 400;
    response.set_content(CurrentErrorJson(), "application/json");
  });
  if (!server.set_mount_point("/", SharedFolder() / "web")) {
    throw Error(Error::Code::kFailedPrecondition,
                "the page is missing from " + SharedFolder().string());
  }
  AddGalleryRoutes(server, client);
  AddLiveRoutes(server, client);
  AddEnrollRoutes(server, client);

  const int port = BindHttp(server, kLoopback, options.port);
  server.set_pre_routing_handler(
      [port](const httplib::Request& request, httplib::Response& response) {
        if (IsFromOwnPage(request, port) && HasPlainBody(request))
          return httplib::Server::HandlerResponse::Unhandled;
        response.status = 403;

        return httplib::Server::HandlerResponse::Handled;
      });
  const std::string url = "http://localhost:" + std::to_string(port) + "/";
  std::cout << "Open " << url << '\n' << std::flush;
  if (options.open_browser) OpenBrowser(url);
  server.listen_after_bind();
}

}  // namespace ventral
