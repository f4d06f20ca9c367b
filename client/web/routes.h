#pragma once

#include <httplib.h>

#include <functional>
#include <string>

#include "client/client.h"
#include "client/web/held_files.h"

// What the page can ask for. Every route is a POST with its arguments in the query, and answers in
// Protobuf's JSON. They are private to the page, and can change with it.
namespace ventral {

void AddFileRoutes(httplib::Server& server, HeldFiles& files);
void AddGalleryRoutes(httplib::Server& server, Client& client, HeldFiles& files);
// `impatient` soon gives up, and so tells a hung server.
void AddLiveRoutes(httplib::Server& server, const Client& client, const Client& impatient);
void AddEnrollRoutes(httplib::Server& server, Client& client, HeldFiles& files);

// Reads Protobuf's JSON. Throws Error if it is not that.
void FromJson(const std::string& json, google::protobuf::Message& message);

template <typename Message>
Message Parsed(const std::string& json) {
  Message message;
  FromJson(json, message);
  return message;
}

// {"error": CAUSE, "unavailable": BOOL} for the exception being handled.
std::string CurrentErrorJson();

void Reply(const google::protobuf::Message& message, httplib::Response& response);

// A reply that goes on, with a line of JSON for each message.
class Lines {
 public:
  explicit Lines(httplib::DataSink& sink) : sink_(sink) {}

  // Both throw Error (kCancelled) once the page has gone. A heartbeat is an empty line.
  void Send(const google::protobuf::Message& message) const;
  void Heartbeat() const;

 private:
  void Write(const std::string& line) const;

  httplib::DataSink& sink_;
};

// An error of `produce` becomes the last line.
void ReplyWithLines(std::function<void(Lines&)> produce, httplib::Response& response);

}  // namespace ventral
