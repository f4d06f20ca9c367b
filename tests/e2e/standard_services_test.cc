#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>

#include "grpc/health/v1/health.grpc.pb.h"
#include "grpc/reflection/v1alpha/reflection.grpc.pb.h"
#include "tests/support/servers/server_process.h"

namespace ventral::testing {
namespace {

namespace health = grpc::health::v1;
namespace reflection = grpc::reflection::v1alpha;

class StandardServices : public ::testing::Test {
 protected:
  reflection::ServerReflectionResponse Reflect(const reflection::ServerReflectionRequest& request) {
    reflection::ServerReflection::Stub stub(channel_);
    grpc::ClientContext context;
    const auto stream = stub.ServerReflectionInfo(&context);
    reflection::ServerReflectionResponse response;
    EXPECT_TRUE(stream->Write(request) && stream->Read(&response));
    return response;
  }

  ServerProcess server_{"gallery.db"};
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(server_.address(), grpc::InsecureChannelCredentials());
};

TEST_F(StandardServices, HealthSaysServingForTheServerAndEachService) {
  for (const char* service : {"", "ventral.v1.RecognitionService", "ventral.v1.GalleryService"}) {
    grpc::ClientContext context;
    health::HealthCheckRequest request;
    request.set_service(service);
    health::HealthCheckResponse response;
    EXPECT_TRUE(health::Health::Stub(channel_).Check(&context, request, &response).ok());
    EXPECT_EQ(response.status(), health::HealthCheckResponse::SERVING) << service;
  }
}

TEST_F(StandardServices, ReflectionDescribesEveryServiceThatItLists) {
  reflection::ServerReflectionRequest request;
  request.set_list_services("");
  const auto services = Reflect(request).list_services_response().service();
  EXPECT_THAT(services, ::testing::Contains(::testing::Property(&reflection::ServiceResponse::name,
                                                                "ventral.v1.RecognitionService")));
  for (const reflection::ServiceResponse& service : services) {
    request.set_file_containing_symbol(service.name());
    EXPECT_TRUE(Reflect(request).has_file_descriptor_response()) << service.name();
  }
}

}  // namespace
}  // namespace ventral::testing
