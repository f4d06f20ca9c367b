#include <future>
#include <list>
#include <mutex>

#include "client/web/routes.h"

namespace ventral {
namespace {

constexpr size_t kMostSessions = 8;  // Pages do not say when they go, so the oldest is closed.
constexpr std::chrono::milliseconds kHeartbeat(250);

// A stream for each source that a page is showing, so that its objects are tracked.
class Sessions {
 public:
  explicit Sessions(const Client& client) : client_(client) {}

  // A session that fails is not put back, and so starts anew.
  v1::RecognizeStreamResponse Ask(const std::string& name, v1::Frame frame,
                                  const v1::SearchOptions& options) {
    std::list<Session> own = Take(name);
    own.front().stream.Send(std::move(frame), options);
    v1::RecognizeStreamResponse response = own.front().stream.Receive().value();
    const std::scoped_lock lock(mutex_);
    idle_.splice(idle_.begin(), own);
    if (idle_.size() > kMostSessions) idle_.pop_back();
    return response;
  }

 private:
  struct Session {
    Session(std::string name, const Client& client)
        : name(std::move(name)), stream(client.OpenStream()) {}

    std::string name;
    RecognitionStream stream;
  };

  std::list<Session> Take(const std::string& name) {
    std::list<Session> own;
    {
      const std::scoped_lock lock(mutex_);
      const auto found = std::ranges::find(idle_, name, &Session::name);
      if (found != idle_.end()) own.splice(own.begin(), idle_, found);
    }
    if (own.empty()) own.emplace_back(name, client_);
    return own;
  }

  const Client& client_;
  std::mutex mutex_;
  std::list<Session> idle_;
};

// A camera that is down sends nothing, and only a write shows that the page has gone.
void PassOn(CameraWatch& watch, Lines& lines) {
  for (;;) {
    auto news = std::async(std::launch::async, &CameraWatch::Receive, &watch);
    try {
      while (news.wait_for(kHeartbeat) != std::future_status::ready) lines.Heartbeat();
    } catch (const Error&) {
      watch.Cancel();
      throw;
    }
    lines.Send(news.get());
  }
}

}  // namespace

void AddLiveRoutes(httplib::Server& server, const Client& client, const Client& impatient) {
  server.Post("/api/status", [&](const auto& /*request*/, auto& response) {
    Reply(impatient.GetServerInfo(), response);
  });
  server.Post("/api/cameras", [&](const auto& /*request*/, auto& response) {
    Reply(client.ListCameras(), response);
  });
  server.Post("/api/frame", [&, sessions = std::make_shared<Sessions>(client)](const auto& request,
                                                                               auto& response) {
    v1::RecognizeRequest search;
    search.mutable_frame()->set_image(request.body);
    search.mutable_options()->set_activity(request.has_param("activity"));
    if (!request.has_param("session")) return Reply(client.Recognize(search), response);
    Reply(sessions->Ask(request.get_param_value("session"), search.frame(), search.options()),
          response);
  });
  server.Post("/api/watch", [&](const auto& request, auto& response) {
    ReplyWithLines(
        [&client, camera = request.get_param_value("camera")](Lines& lines) {
          CameraWatch watch = client.WatchCamera(camera, /*include_frame=*/true);
          PassOn(watch, lines);
        },
        response);
  });
}

}  // namespace ventral
