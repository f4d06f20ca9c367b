#pragma once

namespace CLI {
class App;
}

namespace ventral {

void AddEvaluateCommand(CLI::App& app);

}  // namespace ventral
