#pragma once

#include <string>
#include <vector>

// Secrets as both ends read them. No error quotes one.
namespace ventral {

// A file's text. Throws Error, naming `what`, if it cannot be read.
std::string ReadSecretText(const std::string& path, const std::string& what);

// A PEM file's text. Throws Error, naming `what`, if it cannot be read or is not PEM.
std::string ReadPem(const std::string& path, const std::string& what);

// The tokens in a file, one a line, or if `path` is empty, in an environment variable.
std::vector<std::string> ReadTokens(const std::string& path, const char* variable);

}  // namespace ventral
