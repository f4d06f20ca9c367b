#include <CLI/CLI.hpp>

#include "client/cli/correction_commands.h"
#include "client/cli/look_command.h"
#include "client/cli/objects_commands.h"
#include "client/cli/status_command.h"
#include "client/cli/transfer_commands.h"
#include "client/cli/watch/watch_command.h"
#include "client/terminal/command_line.h"
#include "client/terminal/terminal.h"
#include "client/web/web_server.h"

namespace ventral {
namespace {

// Everything that the command line can set.
struct Arguments {
  std::string server = kDefaultAddress;
  Credentials credentials;
  bool json = false;
  double wait_seconds = 0;
  LookArguments look;
  WatchArguments watch;
  WebOptions web;
  std::string label;
  std::string new_label;
  std::vector<int64_t> view_ids;
  std::string thumbnail_folder;
  bool yes = false;
  std::vector<std::string> labels;
  std::string export_file;
  PictureArguments picture;
  std::optional<std::string> box;
  int64_t id = 0;
  PropertyArguments properties;
  bool all_done = true;

  [[nodiscard]] Client Connect() const { return {server, credentials}; }
};

void AddStatus(CLI::App& app, Arguments& a) {
  auto* status = app.add_subcommand("status", "Describe the server; exits 0 if it is ready");
  status->add_flag("--json", a.json, "Print JSON");
  status->add_option("--wait", a.wait_seconds, "Give a starting server this many seconds")
      ->check(CLI::Range(0, 86'400));
  status->callback([&a] { PrintStatus(a.server, a.credentials, a.wait_seconds, a.json); });
}

void AddSearchFlags(CLI::App& command, SearchArguments& search) {
  command.add_option("--threshold", search.threshold,
                     "Lowest score to accept, 0 to 1 (default 0.5)");
  command.add_option("--region", search.region, "Look only here")->type_name("X,Y,W,H");
  if (command.get_name() != "explain") {
    command.add_option("--label", search.labels, "Report only this object; can be repeated")
        ->allow_extra_args(false);
  }
  if (command.get_name() == "classify") return;
  command.add_option("--min-size", search.min_size,
                     "Longest side of the smallest object, in pixels");
  if (command.get_name() == "explain") return;
  command
      .add_option("--intrinsics", search.intrinsics,
                  "The camera's, in pixels, with any distortion after them: gives positions")
      ->type_name("FX,FY,CX,CY");
}

void AddLive(CLI::App& app, Arguments& a) {
  auto* watch = app.add_subcommand("watch", "Track objects live, in a window or as JSON lines");
  watch
      ->add_option("SOURCE", a.watch.source,
                   "A server camera's name, a local camera (0, /dev/video0, an address) or a file")
      ->required();
  watch->add_flag("--json", a.watch.json, "Print one line of JSON for each frame, with no window");
  watch->add_option("--frames", a.watch.frames, "Stop after this many results")
      ->check(CLI::PositiveNumber);
  watch->add_flag("--events", a.watch.events, "Print only what appears and leaves, with no window")
      ->excludes(
          watch->add_flag("--no-tracking", a.watch.no_tracking, "Answer each frame by itself"));
  watch->add_option("--name", a.watch.name, "Names a local source in the server's MQTT topics");
  watch
      ->add_option("--camera-pin", a.watch.camera_pin,
                   "Accept only the certificate with this SHA-256 fingerprint from the camera")
      ->type_name("FINGERPRINT");
  AddSearchFlags(*watch, a.watch.search);
  watch->callback([&a] { Watch(a.Connect(), a.watch); });

  auto* cameras = app.add_subcommand("cameras", "List the server's cameras and their states");
  cameras->add_flag("--json", a.json, "Print one line of JSON for each camera");
  cameras->callback([&a] { PrintCameras(a.Connect(), a.json); });

  auto* web = app.add_subcommand("web", "Serve a page on localhost to watch, teach and manage");
  web->add_option("--port", a.web.port, "The page's port; 0 picks a free one")
      ->capture_default_str();
  web->add_flag("!--no-open", a.web.open_browser, "Do not open a browser");
  web->callback([&a] { ServeWeb(a.server, a.credentials, a.web); });
}

CLI::App* AddLook(CLI::App& app, Arguments& a, const char* name, const char* description) {
  auto* look = app.add_subcommand(name, description);
  look->add_option("INPUT", a.look.inputs, "Images, videos or folders of them")->required();
  look->add_flag("--json", a.look.json, "Print one line of JSON for each frame");
  AddSearchFlags(*look, a.look.search);
  look->add_option("-o,--output", a.look.output,
                   "Write the annotated image or video; a folder, for more than one file");
  return look;
}

void AddPicture(CLI::App& command, Arguments& a) {
  command.add_option("LABEL", a.label, "The object")->required();
  command.add_option("PICTURE", a.picture.path, "An image, or a video")->required();
  command.add_option("--frame", a.picture.frame, "Of a video, counted from 0")
      ->check(CLI::NonNegativeNumber);
}

void AddCorrections(CLI::App& app, Arguments& a) {
  auto* explain = app.add_subcommand("explain", "Show why an object is found in a picture, or not");
  AddPicture(*explain, a);
  AddSearchFlags(*explain, a.look.search);
  explain->add_flag("--json", a.json, "Print one line of JSON for each candidate");
  explain->add_option("-o,--output", a.look.output,
                      "The drawing (default: NAME.explained.jpg, here)");
  explain->callback([&a] {
    ExplainObject(a.Connect(), a.label, a.picture, a.look.search, a.json, a.look.output);
  });

  auto* counter = app.add_subcommand("counter-examples", "Say what an object is not");
  counter->require_subcommand(1);
  auto* add = counter->add_subcommand("add", "Store something that was taken for the object");
  AddPicture(*add, a);
  add->add_option("--box", a.box, "Around it (default: the object's only detection)")
      ->type_name("X,Y,W,H");
  add->callback([&a] {
    Client client = a.Connect();
    AddCounterExample(client, a.label, a.picture, a.box);
  });

  auto* list = counter->add_subcommand("list", "List an object's counter-examples");
  list->add_option("LABEL", a.label, "The object")->required();
  list->add_flag("--json", a.json, "Print one line of JSON for each");
  list->add_option("-o,--output", a.thumbnail_folder, "Write each one's thumbnail to this folder");
  list->callback([&a] { ListCounterExamples(a.Connect(), a.label, a.json, a.thumbnail_folder); });

  auto* remove = counter->add_subcommand("remove", "Delete a counter-example");
  remove->add_option("LABEL", a.label, "The object")->required();
  remove->add_option("ID", a.id, "As `list` gives it")->required();
  remove->callback([&a] { a.Connect().DeleteCounterExample(a.label, a.id); });
}

void AddSet(CLI::App& objects, Arguments& a) {
  PropertyArguments& change = a.properties;
  auto* set = objects.add_subcommand("set", "Change or show an object's threshold, size and data");
  set->add_option("LABEL", a.label, "The object")->required();
  set->add_option("--threshold", change.threshold, "The lowest score to accept for it, 0 to 1");
  set->add_option("--size", change.size_meters, "Its longest side")->type_name("METERS");
  set->add_option("--data", change.data, "Comes back with its detections; can be repeated")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  set->add_flag("--clear-threshold", change.clear_threshold, "Go back to the default");
  set->add_flag("--clear-size", change.clear_size, "Forget its size");
  set->add_option("--clear-data", change.clear_keys, "Delete this key; can be repeated")
      ->type_name("KEY")
      ->allow_extra_args(false);
  set->add_flag("--json", a.json, "Print JSON");
  set->callback([&a] {
    Client client = a.Connect();
    SetProperties(client, a.label, a.properties, a.json);
  });
}

void AddObjects(CLI::App& app, Arguments& a) {
  auto* objects = app.add_subcommand("objects", "Manage the enrolled objects");
  objects->require_subcommand(1);

  auto* list = objects->add_subcommand("list", "List the objects");
  list->add_flag("--json", a.json, "Print one line of JSON for each object");
  list->callback([&a] { ListObjects(a.Connect(), a.json); });

  auto* show = objects->add_subcommand("show", "List an object's views");
  show->add_option("LABEL", a.label, "The object")->required();
  show->add_flag("--json", a.json, "Print one line of JSON for each view");
  show->add_option("-o,--output", a.thumbnail_folder, "Write each view's thumbnail to this folder");
  show->callback([&a] { ShowObject(a.Connect(), a.label, a.json, a.thumbnail_folder); });

  AddSet(*objects, a);

  auto* rename = objects->add_subcommand("rename", "Give an object another label");
  rename->add_option("LABEL", a.label, "The object")->required();
  rename->add_option("NEW_LABEL", a.new_label, "A label that is not taken")->required();
  rename->callback([&a] { a.Connect().RenameObject(a.label, a.new_label); });

  auto* remove = objects->add_subcommand("remove", "Delete an object, or some views of it");
  remove->add_option("LABEL", a.label, "The object")->required();
  remove->add_option("--view", a.view_ids, "Delete only the views with these ids")
      ->type_name("ID,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  remove->add_flag("-y,--yes", a.yes, "Do not ask first");
  remove->callback([&a] {
    Client client = a.Connect();
    RemoveObject(client, a.label, a.view_ids, a.yes);
  });

  auto* save =
      objects->add_subcommand("export", "Write objects to a file, for a backup or another server");
  save->add_option("LABEL", a.labels, "The objects (default: all)");
  save->add_option("-o,--output", a.export_file, "The file to write")->required();
  save->callback([&a] { ExportObjects(a.Connect(), a.labels, a.export_file); });

  auto* load = objects->add_subcommand("import", "Add the objects of an export");
  load->add_option("FILE", a.export_file, "From `objects export`")->required();
  load->callback([&a] {
    Client client = a.Connect();
    a.all_done = ImportObjects(client, a.export_file);
  });
}

int RunClient(int argc, char** argv) {
  Arguments a;
  CLI::App app("Finds enrolled objects in images and videos, through a Ventral server.", "ventral");
  app.set_version_flag("--version", VENTRAL_VERSION);
  app.add_option("--server", a.server, "The server's HOST:PORT, or several with commas")
      ->envname("VENTRAL_SERVER")
      ->capture_default_str();
  AddCredentialFlags(app, a.credentials);
  app.require_subcommand(1)->fallthrough();

  AddStatus(app, a);
  AddLook(app, a, "recognize", "Search each frame for enrolled objects")
      ->callback([&] { a.all_done = RecognizeInputs(a.Connect(), a.look); })
      ->add_option("--depth", a.look.depth,
                   "An aligned 16-bit PNG in millimeters, or a folder with one for each picture")
      ->needs("--intrinsics");
  AddLook(app, a, "classify", "Take each frame to show one object, and rank the labels")
      ->callback([&] { a.all_done = ClassifyInputs(a.Connect(), a.look); });
  AddLive(app, a);
  AddObjects(app, a);
  AddCorrections(app, a);

  const int status = RunCommandLine(app, argc, argv);
  return a.all_done ? status : 1;
}

}  // namespace
}  // namespace ventral

int main(int argc, char** argv) {
  return ventral::RunProgram([&] { return ventral::RunClient(argc, argv); });
}
