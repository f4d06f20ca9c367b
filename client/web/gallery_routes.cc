#include <google/protobuf/empty.pb.h>

#include <fstream>

#include "client/transfer.h"
#include "client/web/routes.h"
#include "core/base/text.h"

namespace ventral {
namespace {

// Whole before it is sent, so that a failure is an error and not a short file.
void Export(const Client& client, const httplib::Request& request, httplib::Response& response) {
  const auto held = std::make_shared<UnnamedFile>();
  std::ofstream file(held->path(), std::ios::binary);
  std::vector<std::string> labels;
  if (request.has_param("label")) labels.push_back(request.get_param_value("label"));
  int damaged = 0;
  WriteExport(client, labels, file, [&](const std::string& /*cause*/) { ++damaged; });
  if (!file.flush()) throw Error(Error::Code::kResourceExhausted, "the temporary folder is full");
  response.set_header("X-Damaged-Views", std::to_string(damaged));
  response.set_content_provider(file.tellp(), "application/octet-stream",
                                [held](size_t offset, size_t length, httplib::DataSink& sink) {
                                  constexpr size_t kChunkBytes = 1 << 20;
                                  std::string chunk(std::min(length, kChunkBytes), '\0');
                                  const ssize_t size =
                                      pread(held->descriptor(), chunk.data(), chunk.size(), offset);
                                  return size > 0 && sink.write(chunk.data(), size);
                                });
}

// A receipt for each object. That of one which is refused has only the cause, as left out.
void Import(Client& client, const HeldFile& held, const Lines& lines) {
  held.ByName([&] {
    ReadExport(held.file().path(), [&](const v1::StoredObject& object) {
      v1::EnrollmentReceipt receipt;
      try {
        receipt = client.ImportObject(object);
      } catch (const Error& error) {
        using enum Error::Code;
        if (error.code() != kInvalidArgument && error.code() != kResourceExhausted) throw;
        receipt.add_left_out(Printable(error.what()));
      }
      for (std::string& cause : *receipt.mutable_left_out())
        cause.insert(0, "“" + Printable(object.label()) + "”: ");
      lines.Send(receipt);
    });
  });
}

}  // namespace

void AddGalleryRoutes(httplib::Server& server, Client& client, HeldFiles& files) {
  const auto add_change = [&](const char* route,
                              std::function<void(const httplib::Request&)> change) {
    server.Post(route, [change = std::move(change)](const auto& request, auto& response) {
      change(request);
      Reply(google::protobuf::Empty(), response);
    });
  };
  server.Post("/api/objects", [&](const auto& /*request*/, auto& response) {
    Reply(client.ListObjects(), response);
  });
  server.Post("/api/object", [&](const auto& request, auto& response) {
    Reply(client.GetObject(request.get_param_value("label"), request.has_param("brief")), response);
  });
  add_change("/api/rename", [&](const auto& request) {
    client.RenameObject(request.get_param_value("label"), request.get_param_value("to"));
  });
  add_change("/api/delete", [&](const auto& request) {
    const std::string label = request.get_param_value("label");
    if (request.has_param("view")) {
      client.DeleteView(label, std::stoll(request.get_param_value("view")));
    } else if (request.has_param("other")) {
      client.DeleteCounterExample(label, std::stoll(request.get_param_value("other")));
    } else {
      client.DeleteObject(label);
    }
  });
  add_change("/api/update", [&](const httplib::Request& request) {
    client.UpdateObject(Parsed<v1::UpdateObjectRequest>(request.body));
  });
  add_change("/api/not", [&](const httplib::Request& request) {
    v1::Frame frame;
    frame.set_image(request.body);
    client.AddCounterExample(request.get_param_value("label"), std::move(frame),
                             Parsed<v1::Box>(request.get_param_value("box")));
  });
  server.Post("/api/export",
              [&](const auto& request, auto& response) { Export(client, request, response); });
  server.Post("/api/import", [&](const auto& request, auto& response) {
    ReplyWithLines([&client, held = files.Find(request.get_param_value("file"))](
                       const Lines& lines) { Import(client, *held, lines); },
                   response);
  });
}

}  // namespace ventral
