#pragma once

#include <string>
#include <vector>

#include "tests/support/process.h"

namespace ventral::testing {

// The real ventral-server on a free loopback port, ready once constructed.
class ServerProcess : public Process {
 public:
  explicit ServerProcess(const std::string& gallery, std::vector<std::string> flags = {});

  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  std::string address_;
};

}  // namespace ventral::testing
