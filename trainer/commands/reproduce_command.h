#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddReproduceCommand(CLI::App& app);

}  // namespace ventral
