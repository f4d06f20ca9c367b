#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddImportCommand(CLI::App& app);

}  // namespace ventral
