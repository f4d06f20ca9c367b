#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddEnrollCommand(CLI::App& app);

}  // namespace ventral
