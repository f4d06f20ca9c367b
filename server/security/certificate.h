#pragma once

#include <string>
#include <vector>

namespace ventral {

// In PEM.
struct KeyPair {
  std::string key;
  std::string certificate;
};

// A new key, and a certificate for these host names and addresses that it signs itself.
KeyPair MakeSelfSigned(const std::vector<std::string>& hosts);

// What others on a LAN may call this machine: its name, and the addresses that it has now.
std::vector<std::string> OwnHosts();

}  // namespace ventral
