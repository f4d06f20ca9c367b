#pragma once

#include <grpcpp/channel.h>

#include <chrono>
#include <memory>
#include <string>

#include "client/credentials.h"
#include "ventral/v1/camera.grpc.pb.h"
#include "ventral/v1/gallery.grpc.pb.h"
#include "ventral/v1/recognition.grpc.pb.h"

namespace ventral {

// The gRPC side of a Client, which its streams share. Private to the library.
struct Connection {
  Connection(std::string address, std::chrono::milliseconds timeout,
             const Credentials& credentials);

  // Throws a failure as Error.
  void Check(const grpc::Status& status) const;

  template <typename Stub, typename Request, typename Response>
  Response Call(Stub& stub,
                grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request) const {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + timeout);
    Response response;
    Check((stub.*method)(&context, request, &response));
    return response;
  }

  std::string address;
  std::chrono::milliseconds timeout;
  std::shared_ptr<grpc::Channel> channel;
  v1::RecognitionService::Stub recognition{channel};
  v1::CameraService::Stub cameras{channel};
  v1::GalleryService::Stub gallery{channel};
};

// Throws Error unless `text` is UTF-8. The server would reject the whole message, with no cause.
const std::string& RequireUtf8(const std::string& text);

}  // namespace ventral
