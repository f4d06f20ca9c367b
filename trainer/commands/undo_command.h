#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddUndoCommand(CLI::App& app);

}  // namespace ventral
