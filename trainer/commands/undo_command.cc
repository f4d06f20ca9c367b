#include "trainer/commands/undo_command.h"

#include <iostream>

#include "client/terminal/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "trainer/commands/destination_flags.h"

namespace ventral {
namespace {

struct UndoArguments {
  DestinationOptions destination;
  std::string label;
  std::optional<uint64_t> enrollment;
  std::vector<int> numbers;
  bool yes = false;
};

void RunUndo(const UndoArguments& a) {
  const std::string what =
      (a.numbers.empty() ? "all views" : Counted(a.numbers.size(), "view")) + " of " +
      (a.enrollment ? "enrollment " + std::to_string(*a.enrollment) : "the last enrollment");
  if (!a.yes && IsInteractive() && !Confirm("Delete " + what + " of \"" + a.label + "\"?"))
    throw Error(Error::Code::kCancelled, "nothing was deleted");
  v1::UndoEnrollmentRequest request;
  request.set_label(a.label);
  if (a.enrollment) request.set_enrollment(*a.enrollment);
  request.mutable_numbers()->Assign(a.numbers.begin(), a.numbers.end());
  const v1::UndoEnrollmentResponse done = OpenDestination(a.destination)->Undo(request);
  std::cout << "Removed " << Counted(done.views_removed(), "view") << " of \"" << Printable(a.label)
            << "\", "
            << (done.views_left() == 0 ? "and so the object"
                                       : "leaving " + std::to_string(done.views_left()))
            << ".\n";
}

}  // namespace

void AddUndoCommand(CLI::App& app) {
  const auto a = std::make_shared<UndoArguments>();
  auto* command = app.add_subcommand("undo", "Take back an enrollment, or some of its views");
  command->add_option("LABEL", a->label, "The object")->required();
  AddDestinationFlags(*command, a->destination);
  command->add_option("--enrollment", a->enrollment,
                      "As `ventral objects show` lists it (default: the object's last)");
  command->add_option("--views", a->numbers, "Only those with these numbers on its contact sheet")
      ->type_name("NUMBER,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  command->add_flag("-y,--yes", a->yes, "Do not ask first");
  command->callback([a] { RunUndo(*a); });
}

}  // namespace ventral
