#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ventral {

// Writes a certificate, its key, a token for each role and a config file that uses them, and says
// what to do with them. Never replaces a file.
void WriteCredentials(const std::filesystem::path& folder, std::vector<std::string> hosts);

}  // namespace ventral
