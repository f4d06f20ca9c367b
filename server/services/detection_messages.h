#pragma once

#include "core/recognition/query.h"
#include "ventral/v1/recognition.pb.h"

namespace ventral {

v1::LabelScore ToMessage(const LabelScore& entry);
v1::Detection ToMessage(const Detection& detection);
v1::Event ToMessage(const TrackEvent& event);
v1::Candidate ToMessage(const ExplainedPlace& place);

template <typename Value>
auto ToMessages(const std::vector<Value>& values) {
  google::protobuf::RepeatedPtrField<decltype(ToMessage(values[0]))> messages;
  for (const Value& value : values) messages.Add(ToMessage(value));
  return messages;
}

}  // namespace ventral
