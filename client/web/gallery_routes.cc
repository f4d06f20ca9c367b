#include "client/web/routes.h"

namespace ventral {

void AddGalleryRoutes(httplib::Server& server, Client& client) {
  server.Post("/api/objects", [&](const auto& /*request*/, auto& response) {
    Reply(client.ListObjects(), response);
  });
  server.Post("/api/object", [&](const auto& request, auto& response) {
    Reply(client.GetObject(request.get_param_value("label")), response);
  });
  server.Post("/api/rename", [&](const auto& request, auto& response) {
    client.RenameObject(request.get_param_value("label"), request.get_param_value("to"));
    Reply(client.ListObjects(), response);
  });
  server.Post("/api/delete", [&](const auto& request, auto& response) {
    const std::string label = request.get_param_value("label");
    request.has_param("view")
        ? client.DeleteView(label, std::stoll(request.get_param_value("view")))
        : client.DeleteObject(label);
    Reply(client.ListObjects(), response);
  });
}

}  // namespace ventral
