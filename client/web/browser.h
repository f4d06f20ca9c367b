#pragma once

#include <filesystem>
#include <string>

namespace ventral {

// Opens an address that holds a secret in the user's browser, where there is a display. Every user
// can read a command line, so the browser is given a private file that leads on to the address.
// Returns that file, for the caller to remove, or nothing if it opened none.
std::filesystem::path OpenBrowser(const std::string& url);

}  // namespace ventral
