#include <google/protobuf/empty.pb.h>
#include <google/protobuf/wrappers.pb.h>

#include "client/web/routes.h"

namespace ventral {

void AddFileRoutes(httplib::Server& server, HeldFiles& files) {
  server.Post("/api/hold", [&](const httplib::Request& request, httplib::Response& response,
                               const httplib::ContentReader& read) {
    const auto held = std::make_shared<HeldFile>(request.get_param_value("name"));
    const bool whole = read([&](const char* bytes, size_t size) {
      held->file().Append({bytes, size});
      return true;
    });
    Require(whole, "the file did not arrive whole");
    files.Add(request.get_param_value("file"), held);
    Reply(google::protobuf::Empty(), response);
  });
  server.Post("/api/held", [&](const auto& request, auto& response) {
    files.Find(request.get_param_value("file"));
    Reply(google::protobuf::Empty(), response);
  });
  server.Post("/api/length", [&](const auto& request, auto& response) {
    google::protobuf::Int32Value frames;
    frames.set_value(files.Find(request.get_param_value("file"))->CountFrames());
    Reply(frames, response);
  });
  server.Post("/api/picture", [&](const httplib::Request& request, httplib::Response& response) {
    const HeldFile::Picture picture = files.Find(request.get_param_value("file"))
                                          ->Read(std::stoi(request.get_param_value("frame")));
    response.set_header("X-Frame", std::to_string(picture.frame));
    response.set_header("X-Frames-Per-Second", std::to_string(picture.frames_per_second));
    response.set_content(picture.jpeg, "image/jpeg");
  });
}

}  // namespace ventral
