#include "trainer/commands/import_command.h"

#include <iostream>

#include "client/terminal/terminal.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "trainer/commands/destination_flags.h"
#include "trainer/commands/enrollment_text.h"
#include "trainer/data_sets/import_source.h"

namespace ventral {
namespace {

struct ImportArguments {
  DestinationOptions destination;
  std::string source;
  std::optional<std::string> images;
  std::optional<int> max_views;
  bool boxes_only = false;
};

std::vector<ImportedObject> ListImport(const ImportArguments& a) {
  const std::filesystem::path path = a.source;
  ImportSource source =
      std::filesystem::is_directory(path)
          ? ListFolderObjects(path)
          : ListCocoObjects(path, a.images.value_or(path.parent_path()), !a.boxes_only);
  for (const std::string& note : source.notes) std::cerr << "Left out: " << Printable(note) << '\n';
  if (source.objects.empty()) {
    throw Error(Error::Code::kNotFound, a.source + " holds no object to import");
  }
  return std::move(source.objects);
}

void ImportObject(const ImportedObject& object, const ImportArguments& a,
                  Destination& destination) {
  Upload upload;
  upload.settings.set_label(object.label);
  upload.settings.set_skip_look_alikes(true);  // They are sought once, when all are there.
  if (a.max_views) upload.settings.set_max_views(*a.max_views);
  upload.files = object.files;
  upload.on_progress = ShowProgress;
  std::string advice;
  upload.on_report = [&](const v1::EnrollmentReport& report) {
    for (const std::string& line : report.advice()) advice += "  Advice: " + Printable(line) + '\n';
  };
  const v1::EnrollmentReceipt receipt = destination.Enroll(upload).value();
  std::cout << DescribeReceipt(object.label, receipt) << advice << std::flush;
}

void RunImport(const ImportArguments& a) {
  const std::vector<ImportedObject> objects = ListImport(a);
  const auto destination = OpenDestination(a.destination);
  std::vector<std::string> imported;
  for (const ImportedObject& object : objects) {
    if (Attempt('"' + object.label + '"', [&] { ImportObject(object, a, *destination); })) {
      imported.push_back(object.label);
    }
  }
  for (const std::string& label : imported) {
    Attempt("the look-alikes of \"" + label + '"', [&] {
      for (const auto& [other, score] : destination->FindRivals(label))
        std::cout << '"' << Printable(label) << "\": " << DescribeLookAlike(other, score);
    });
  }
  std::cout << "Imported " << imported.size() << " of " << Counted(objects.size(), "object")
            << ".\n";
  if (imported.size() < objects.size()) throw CLI::RuntimeError(1);
}

}  // namespace

void AddImportCommand(CLI::App& app) {
  const auto a = std::make_shared<ImportArguments>();
  auto* command = app.add_subcommand("import", "Teach many objects at once");
  command
      ->add_option("SOURCE", a->source,
                   "A folder with a subfolder or a video for each label, or a COCO JSON file")
      ->required();
  AddDestinationFlags(*command, a->destination);
  command->add_option("--images", a->images,
                      "The folder that a COCO file's names count from (default: its own)");
  command->add_option("--max-views", a->max_views, "The most views to keep of each (default 36)");
  command->add_flag("--boxes-only", a->boxes_only,
                    "Find the masks, and ignore those of a COCO file");
  command->callback([a] { RunImport(*a); });
}

}  // namespace ventral
