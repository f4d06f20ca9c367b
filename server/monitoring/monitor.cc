#include "server/monitoring/monitor.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "proto/cpp/http.h"
#include "server/security/listen_address.h"

namespace ventral {

Monitor::Monitor(const std::string& listen) : http_(std::make_unique<httplib::Server>()) {
  // Seconds. A silent caller holds a thread.
  http_->set_keep_alive_timeout(1);
  http_->set_read_timeout(1);
  http_->set_pre_routing_handler([this](const httplib::Request& request,
                                        httplib::Response& response) {
    const std::scoped_lock lock(mutex_);
    const bool known = request.path == "/readyz" || request.path == "/metrics";
    response.status = request.path == "/livez" ? 200 : !known ? 404 : render_metrics_ ? 200 : 503;
    if (response.status == 200) {
      response.set_content(request.path == "/metrics" ? render_metrics_() : "ok\n",
                           "text/plain; version=0.0.4");
    }
    return httplib::Server::HandlerResponse::Handled;  // So that no body is ever read.
  });
  const ListenAddress address = ParseListenAddress(listen);
  const std::string host = address.host.starts_with('[')
                               ? address.host.substr(1, address.host.size() - 2)
                               : address.host;
  spdlog::info("probes and metrics on http://{}:{}", address.host,
               BindHttp(*http_, host, address.port));
  listener_ = std::thread([this] { http_->listen_after_bind(); });
  while (!http_->is_running()) std::this_thread::yield();  // Until then, a stop would be missed.
}

Monitor::~Monitor() {
  http_->stop();
  listener_.join();
}

void Monitor::SetReady(std::function<std::string()> render_metrics) {
  const std::scoped_lock lock(mutex_);
  render_metrics_ = std::move(render_metrics);
}

}  // namespace ventral
