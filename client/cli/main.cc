#include <CLI/CLI.hpp>

#include "client/cli/look_command.h"
#include "client/cli/objects_commands.h"
#include "client/cli/status_command.h"
#include "client/terminal.h"

namespace ventral {
namespace {

// Everything that the command line can set.
struct Arguments {
  std::string server = kDefaultAddress;
  bool json = false;
  double wait_seconds = 0;
  LookArguments look;
  std::string label;
  std::string new_label;
  std::optional<int64_t> view_id;
  std::string thumbnail_folder;
  bool yes = false;
};

void AddStatus(CLI::App& app, Arguments& a) {
  auto* status = app.add_subcommand("status", "Describe the server; exits 0 if it is ready");
  status->add_flag("--json", a.json, "Print JSON");
  status->add_option("--wait", a.wait_seconds, "Give a starting server this many seconds")
      ->check(CLI::Range(0, 86'400));
  status->callback([&a] { PrintStatus(a.server, a.wait_seconds, a.json); });
}

CLI::App* AddLook(CLI::App& app, Arguments& a, const char* name, const char* description) {
  auto* look = app.add_subcommand(name, description);
  look->add_option("INPUT", a.look.inputs, "Images, videos or folders of them")->required();
  look->add_flag("--json", a.look.json, "Print one line of JSON for each frame");
  look->add_option("--threshold", a.look.threshold, "Lowest score to accept, 0 to 1 (default 0.5)");
  look->add_option("--region", a.look.region, "Look only here")->type_name("X,Y,W,H");
  look->add_option("--label", a.look.labels, "Report only this object; can be repeated")
      ->allow_extra_args(false);
  look->add_option("-o,--output", a.look.output,
                   "Write the annotated image or video; a folder, for more than one file");
  return look;
}

void AddObjects(CLI::App& app, Arguments& a) {
  auto* objects = app.add_subcommand("objects", "Manage the enrolled objects");
  objects->require_subcommand(1);

  auto* list = objects->add_subcommand("list", "List the objects");
  list->add_flag("--json", a.json, "Print one line of JSON for each object");
  list->callback([&a] { ListObjects(Client(a.server), a.json); });

  auto* show = objects->add_subcommand("show", "List an object's views");
  show->add_option("LABEL", a.label, "The object")->required();
  show->add_flag("--json", a.json, "Print one line of JSON for each view");
  show->add_option("-o,--output", a.thumbnail_folder, "Write each view's thumbnail to this folder");
  show->callback([&a] { ShowObject(Client(a.server), a.label, a.json, a.thumbnail_folder); });

  auto* rename = objects->add_subcommand("rename", "Give an object another label");
  rename->add_option("LABEL", a.label, "The object")->required();
  rename->add_option("NEW_LABEL", a.new_label, "A label that is not taken")->required();
  rename->callback([&a] { Client(a.server).RenameObject(a.label, a.new_label); });

  auto* remove = objects->add_subcommand("remove", "Delete an object, or one view of it");
  remove->add_option("LABEL", a.label, "The object")->required();
  remove->add_option("--view", a.view_id, "Delete only the view with this id");
  remove->add_flag("-y,--yes", a.yes, "Do not ask first");
  remove->callback([&a] {
    Client client(a.server);
    RemoveObject(client, a.label, a.view_id, a.yes);
  });
}

int RunClient(int argc, char** argv) {
  Arguments a;
  CLI::App app("Finds enrolled objects in images and videos, through a Ventral server.", "ventral");
  app.set_version_flag("--version", VENTRAL_VERSION);
  app.add_option("--server", a.server, "The server's HOST:PORT")
      ->envname("VENTRAL_SERVER")
      ->capture_default_str();
  app.require_subcommand(1)->fallthrough();

  bool all_read = true;
  AddStatus(app, a);
  AddLook(app, a, "recognize", "Search each frame for enrolled objects")
      ->callback([&] { all_read = RecognizeInputs(Client(a.server), a.look); })
      ->add_option("--min-size", a.look.min_size, "Longest side of the smallest object, in pixels");
  AddLook(app, a, "classify", "Take each frame to show one object, and rank the labels")
      ->callback([&] { all_read = ClassifyInputs(Client(a.server), a.look); });
  AddObjects(app, a);

  CLI11_PARSE(app, argc, argv);
  return all_read ? 0 : 1;
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) {
  return ventral::RunProgram([&] { return ventral::RunClient(argc, argv); });
}
