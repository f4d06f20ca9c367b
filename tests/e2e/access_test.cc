#include <google/protobuf/descriptor.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>

#include <set>

#include "core/base/files.h"
#include "tests/e2e/served_gallery.h"

namespace ventral::testing {
namespace {

namespace fs = std::filesystem;
using google::protobuf::MethodDescriptor;
using ::testing::AnyOf;
using ::testing::HasSubstr;
using ::testing::Not;

// Of every service in every file of the API.
std::vector<const MethodDescriptor*> AllMethods() {
  std::vector<const MethodDescriptor*> methods;
  for (const auto& entry : fs::directory_iterator(SourceFile("proto/ventral/v1"))) {
    if (ReadFile(entry.path()).find("\nservice ") == std::string::npos) continue;
    const auto* file = google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
        "ventral/v1/" + entry.path().filename().string());
    for (int s = 0; s < file->service_count(); ++s) {
      for (int m = 0; m < file->service(s)->method_count(); ++m)
        methods.push_back(file->service(s)->method(m));
    }
  }
  return methods;
}

class Access : public ::testing::Test {
 protected:
  // As the docs have users do it.
  std::string MakeCredentials(const std::string& name) const {
    EXPECT_EQ(RunToEnd({"ventral-server", "credentials", scratch_ / name}).status, 0);
    return scratch_ / name + "/";
  }

  std::string Token(const std::string& role) const {
    return ReadFile(keys_ + role + ".token").substr(0, 48);
  }

  // With one empty message, which any call can parse.
  grpc::StatusCode Call(const std::string& path, const std::string& authorization) const {
    const auto channel = grpc::CreateChannel(
        server_.address(), grpc::SslCredentials({ReadFile(keys_ + "tls.crt"), "", ""}));
    grpc::ClientContext context;
    if (!authorization.empty()) context.AddMetadata("authorization", authorization);
    const std::unique_ptr<grpc::ClientReaderWriter<v1::UploadEnd, v1::UploadEnd>> call(
        grpc::internal::ClientReaderWriterFactory<v1::UploadEnd, v1::UploadEnd>::Create(
            channel.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
    call->WriteLast({}, {});
    for (v1::UploadEnd reply; call->Read(&reply);) {
    }
    return call->Finish().error_code();
  }

  Outcome Ventral(const std::string& address, std::vector<std::string> words) const {
    words.insert(words.begin(), {"ventral", "--server", address, "--ca", keys_ + "tls.crt"});
    return RunToEnd(words);
  }

  ScratchFolder scratch_;
  std::string keys_ = MakeCredentials("keys");
  ServerProcess server_{"gallery.db", {"--config", keys_ + "server.toml", "--log-level", "debug"}};
};

TEST_F(Access, EveryCallNeedsAKnownTokenOfItsRole) {
  const std::set<std::string> looking = {"Recognize",     "RecognizeStream", "Classify",
                                         "GetServerInfo", "ListCameras",     "GetCameraResult",
                                         "WatchCamera",   "ListObjects",     "GetObject"};
  const auto admitted = Not(AnyOf(grpc::UNAUTHENTICATED, grpc::PERMISSION_DENIED,
                                  grpc::UNIMPLEMENTED, grpc::UNAVAILABLE));
  const std::vector<const MethodDescriptor*> methods = AllMethods();
  ASSERT_GT(methods.size(), looking.size());
  for (const MethodDescriptor* method : methods) {
    const std::string path = "/" + method->service()->full_name() + "/" + method->name();
    SCOPED_TRACE(path);
    for (const std::string& wrong :
         {std::string(), std::string("Bearer "), "Bearer " + std::string(48, 'a'),
          "Bearer " + Token("manage").substr(1), "Basic " + Token("manage")}) {
      EXPECT_EQ(Call(path, wrong), grpc::UNAUTHENTICATED);
    }
    const grpc::StatusCode lesser = Call(path, "Bearer " + Token("recognize"));
    EXPECT_TRUE(looking.contains(method->name()) ? ::testing::Value(lesser, admitted)
                                                 : lesser == grpc::PERMISSION_DENIED)
        << lesser;
    EXPECT_THAT(Call(path, "Bearer " + Token("manage")), admitted);
  }
  EXPECT_EQ(Call("/grpc.health.v1.Health/Check", ""), grpc::OK);
  EXPECT_EQ(Call("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", ""),
            grpc::UNAUTHENTICATED);
  EXPECT_THAT(server_.folder().Read("stderr"),
              Not(AnyOf(HasSubstr(Token("manage").substr(1)), HasSubstr(Token("recognize")))));
}

TEST_F(Access, BothCommandsTakeTheCredentialsAndSayWhatIsMissing) {
  const std::string still = scratch_.Write("mug.png", EncodePng(ComposeScene({.solid = kMug}).bgr));
  const auto enroll = [&](const std::string& token_file) {
    return RunToEnd({"ventral-trainer", "enroll", "--server", server_.address(), "--ca",
                     keys_ + "tls.crt", "--token-file", token_file, "mug", still});
  };
  EXPECT_THAT(enroll(keys_ + "recognize.token").err, HasSubstr("needs the manage token"));
  EXPECT_EQ(
      enroll(scratch_.Write("from Notepad.txt", "\xEF\xBB\xBF" + Token("manage") + "\r\n")).status,
      0);
  EXPECT_THAT(Ventral(server_.address(), {"status"}).err, HasSubstr("--token-file"));
  EXPECT_THAT(Ventral(server_.address(), {"status", "--token-file", Token("manage")}).err,
              Not(HasSubstr(Token("manage"))));
  EXPECT_THAT(RunToEnd({"ventral", "--server", server_.address(), "status"}).err, HasSubstr("TLS"));
  EXPECT_THAT(RunToEnd({"ventral", "--server", server_.address(), "--token-file",
                        keys_ + "manage.token", "status"})
                  .err,
              HasSubstr("only over TLS"));
  const Outcome from_variables = RunToEnd(
      {"/usr/bin/env", "VENTRAL_CA=" + keys_ + "tls.crt", "VENTRAL_TOKEN=" + Token("recognize"),
       ProgramFile("ventral"), "--server", server_.address(), "objects", "list"});
  EXPECT_THAT(from_variables.out, HasSubstr("mug"));
}

TEST_F(Access, AClientTrustsOnlyTheCertificateThatItWasGiven) {
  Credentials credentials;
  credentials.ca_file = MakeCredentials("other") + "tls.crt";
  credentials.token = Token("manage");
  EXPECT_THAT([&] { (void)Client(server_.address(), credentials).ListObjects(); },
              Refuses(Error::Code::kUnavailable, "trusted"));
}

TEST_F(Access, AClientCertificateCanBeRequiredAsWell) {
  const std::string robot = MakeCredentials("robot");
  const ServerProcess strict("gallery.db",
                             {"--config", keys_ + "server.toml", "--client-ca", robot + "tls.crt"});
  const auto status = [&](const std::string& own) {
    return Ventral(strict.address(), {"--token-file", keys_ + "recognize.token", "--cert",
                                      own + "tls.crt", "--key-file", own + "tls.key", "status"})
        .status;
  };
  EXPECT_EQ(status(robot), 0);
  EXPECT_EQ(status(keys_), 1);
  EXPECT_EQ(Ventral(strict.address(), {"--token-file", keys_ + "manage.token", "status"}).status,
            1);
}

TEST_F(Access, CredentialsArePrivateAndNeverReplaced) {
  for (const auto& file : fs::directory_iterator(keys_))
    EXPECT_EQ(file.status().permissions(), fs::perms::owner_read | fs::perms::owner_write);
  const std::string token = Token("manage");
  EXPECT_THAT(RunToEnd({"ventral-server", "credentials", keys_}).err, HasSubstr("exists"));
  EXPECT_EQ(Token("manage"), token);
}

// The model is absent, so that a broken guard could not leave a server open to the network.
TEST_F(Access, HalfASetupIsRefusedBeyondLoopback) {
  const auto refusal = [](std::vector<std::string> flags) {
    flags.insert(flags.begin(), {"ventral-server", "--listen", "0.0.0.0:0", "--model", "none"});
    return RunToEnd(flags).err;
  };
  const std::vector<std::string> config = {"--config", keys_ + "server.toml"};
  EXPECT_THAT(refusal(config), HasSubstr("cannot read the model"));
  EXPECT_THAT(refusal({"--tls-cert", keys_ + "tls.crt", "--tls-key", keys_ + "tls.key"}),
              HasSubstr("refusing"));
  EXPECT_THAT(refusal({"--manage-token-file", keys_ + "manage.token"}), HasSubstr("need TLS"));
  EXPECT_THAT(refusal({config[0], config[1], "--manage-token-file", scratch_.Write("empty", "\n")}),
              HasSubstr("at least 16"));
  EXPECT_THAT(refusal({config[0], config[1], "--manage-token-file", keys_ + "recognize.token"}),
              HasSubstr("share a token"));
  EXPECT_THAT(refusal({config[0], config[1], "--tls-key", MakeCredentials("other") + "tls.key"}),
              HasSubstr("its own key"));
  const std::string key = ReadFile(keys_ + "tls.key");
  EXPECT_THAT(refusal({config[0], config[1], "--tls-key=" + key}),
              ::testing::AllOf(HasSubstr("--tls-key"), Not(HasSubstr(key.substr(40, 20)))));
}

}  // namespace
}  // namespace ventral::testing
