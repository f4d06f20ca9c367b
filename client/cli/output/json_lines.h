#pragma once

#include <string>

#include "client/cli/watch/sighting.h"
#include "ventral/v1/gallery.pb.h"
#include "ventral/v1/recognition.pb.h"

// The lines that --json prints, each with its newline. Scripts depend on them: only add fields.
namespace ventral {

std::string JsonLine(const std::string& source, int frame, const v1::RecognizeResponse& response);
std::string JsonLine(const std::string& source, int frame, const v1::ClassifyResponse& response);
std::string JsonLine(const std::string& source, const Sighting& sighting);
std::string JsonLine(const std::string& source, const v1::Event& event);
std::string JsonLine(const std::string& label, const v1::Candidate& candidate);
std::string JsonLine(const std::string& label, const v1::ObjectProperties& properties);
std::string JsonLine(const std::string& label, const v1::CounterExample& other);
std::string JsonLine(const v1::CameraStatus& camera);
std::string JsonLine(const v1::ObjectSummary& object);
std::string JsonLine(const std::string& label, const v1::View& view);
std::string JsonLine(const v1::GetServerInfoResponse& info);

}  // namespace ventral
