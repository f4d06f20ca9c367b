#include <CLI/CLI.hpp>

#include "client/terminal/command_line.h"
#include "client/terminal/terminal.h"
#include "trainer/commands/enroll_command.h"
#include "trainer/commands/evaluate_command.h"
#include "trainer/commands/import_command.h"
#include "trainer/commands/learn_command.h"
#include "trainer/commands/reproduce_command.h"
#include "trainer/commands/undo_command.h"
#include "trainer/enrollment/job.h"

int main(int argc, char** argv) {
  return ventral::RunProgram([&] {
    CLI::App app("Teaches Ventral new objects, and learns its weights.", "ventral-trainer");
    app.set_version_flag("--version", VENTRAL_VERSION);
    app.require_subcommand(1);
    ventral::AddEnrollCommand(app);
    ventral::AddImportCommand(app);
    ventral::AddUndoCommand(app);
    ventral::AddLearnCommand(app);
    ventral::AddReproduceCommand(app);
    ventral::AddEvaluateCommand(app);

    // Only the server runs this one, so the empty group keeps it out of the help.
    app.add_subcommand("job")->group("")->callback(ventral::RunJob);

    return ventral::RunCommandLine(app, argc, argv);
  });
}
