#pragma once

#include <string>

#include "client/client.h"

namespace ventral {

// Throws Error if the server is not ready within `wait_seconds`.
void PrintStatus(const std::string& address, const Credentials& credentials, double wait_seconds,
                 bool json);

void PrintCameras(const Client& client, bool json);

}  // namespace ventral
