#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddLearnCommand(CLI::App& app);

}  // namespace ventral
