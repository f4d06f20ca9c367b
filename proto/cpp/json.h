#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "ventral/v1/recognition.pb.h"

// Messages as --json and MQTT give them. Scripts depend on this: only add fields. Protobuf's own
// mapping would quote 64-bit numbers and leave out zeros.
namespace ventral {

using Json = nlohmann::ordered_json;

std::string Dump(const Json& json);

// Or a float would print with seventeen decimals.
double Rounded(float value, int decimals = 4);

double ToJson(const google::protobuf::Timestamp& time);  // In seconds since 1970.
Json ToJson(const v1::LabelScore& entry);
Json ToJson(const v1::Box& box);
Json ToJson(const v1::Vertex& corner);
Json ToJson(const v1::Vector3& vector);
Json ToJson(const v1::OrientedBox& box);
Json ToJson(const v1::Placement& placement);
Json ToJson(const v1::ObjectProperties& properties);
Json ToJson(const v1::Detection& detection);
Json ToJson(const v1::Event& event);

Json ToJsonArray(const auto& messages) {
  Json array = Json::array();
  for (const auto& message : messages) array.push_back(ToJson(message));
  return array;
}

}  // namespace ventral
