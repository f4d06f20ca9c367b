#include "client/web/web_server.h"

#include <iostream>
#include <mutex>

#include "client/web/browser.h"
#include "client/web/page_secret.h"
#include "client/web/routes.h"
#include "core/base/installation.h"
#include "proto/cpp/http.h"

namespace ventral {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr size_t kMaxBodyBytes = 1 << 30;  // As for an enrollment.
constexpr size_t kThreads = 32;            // A connection holds one, and a browser opens six.
// With the pause between its questions, the page knows of a hung server within three seconds.
constexpr std::chrono::milliseconds kStatusPatience(1800);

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

// The page's own files hold nothing private, and it must load to say that the secret is missing.
bool IsForFile(const httplib::Request& request) {
  return request.method == "GET" && !request.path.starts_with("/api/");
}

}  // namespace

void ServeWeb(const std::string& address, const Credentials& credentials,
              const WebOptions& options) {
  Client client(address, credentials);
  const Client impatient(address, kStatusPatience, credentials);
  HeldFiles files;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_payload_max_length(kMaxBodyBytes);
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data: blob:; frame-ancestors 'none'"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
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
  AddFileRoutes(server, files);
  AddGalleryRoutes(server, client, files);
  AddLiveRoutes(server, client, impatient);
  AddEnrollRoutes(server, client, files);

  const int port = BindHttp(server, kLoopback, options.port);
  const PageSecret secret;
  // Not "localhost": browsers try ::1 first, where another user can listen on the same port.
  const std::string url =
      "http://" + std::string(kLoopback) + ":" + std::to_string(port) + "/?secret=" + secret.text();
  std::cout << "Open " << url << '\n' << std::flush;
  const std::filesystem::path redirect = options.open_browser ? OpenBrowser(url) : "";
  std::once_flag page_opened;
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    using enum httplib::Server::HandlerResponse;
    if (!IsFromOwnPage(request, port) || !HasPlainBody(request)) {
      response.status = 403;
      return Handled;
    }
    if (IsForFile(request)) return Unhandled;
    if (!secret.IsIn(request.get_header_value("Authorization"))) {
      response.status = 401;
      response.set_header("WWW-Authenticate", "Bearer");
      return Handled;
    }
    // Now, as a run ends by a signal.
    std::call_once(page_opened, [&] {
      std::error_code ignored;
      std::filesystem::remove(redirect, ignored);
    });
    return Unhandled;
  });
  server.listen_after_bind();
}

}  // namespace ventral
