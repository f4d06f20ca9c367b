#pragma once

#include "client/cli/watch/sighting.h"
#include "client/cli/watch/watch_command.h"

namespace ventral {

Sightings FromServerCamera(const Client& client, const std::string& name, bool pictures);

// A camera's stale frames are dropped. A file's are all answered, and come at its own pace only
// with `pictures`.
Sightings FromLocalSource(const Client& client, const WatchArguments& arguments, bool pictures);

}  // namespace ventral
