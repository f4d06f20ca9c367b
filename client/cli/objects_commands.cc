#include "client/cli/objects_commands.h"

#include <fmt/core.h>

#include <iostream>

#include "client/cli/output/json_lines.h"
#include "client/terminal/terminal.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {

namespace {

std::string ViewRow(const v1::View& view) {
  const auto cell = [](bool known, double value) {
    return known ? fmt::format("{:.0f}", value) : "-";
  };
  const v1::ViewSource& source = view.source();
  return fmt::format(
      "{:6}  {:>4}  {:>10}  {:>6}  {}{}\n", view.id(),
      cell(view.has_turn_degrees(), view.turn_degrees()),
      cell(view.has_enrollment(), view.enrollment()), cell(view.has_number(), view.number()),
      view.has_source() ? fmt::format("{}, frame {}", Printable(source.name()), source.frame())
                        : "-",
      view.damaged() ? "  damaged" : "");
}

}  // namespace

void ListObjects(const Client& client, bool json) {
  const v1::ListObjectsResponse list = client.ListObjects();
  if (list.objects().empty()) {
    std::cerr << "No object is enrolled. Add one with: ventral-trainer enroll LABEL VIDEO\n";
    return;
  }
  if (!json) std::cout << "VIEWS  LABEL\n";
  for (const v1::ObjectSummary& object : list.objects()) {
    std::cout << (json ? JsonLine(object)
                       : fmt::format("{:5}  {}\n", object.views(), Printable(object.label())));
  }
}

void ShowObject(const Client& client, const std::string& label, bool json,
                const std::filesystem::path& thumbnail_folder) {
  const v1::GetObjectResponse object = client.GetObject(label);
  if (!thumbnail_folder.empty()) std::filesystem::create_directories(thumbnail_folder);
  if (!json) std::cout << "  VIEW  TURN  ENROLLMENT  NUMBER  SOURCE\n";
  for (const v1::View& view : object.views()) {
    std::cout << (json ? JsonLine(label, view) : ViewRow(view));
    if (!thumbnail_folder.empty()) {
      WriteFile(thumbnail_folder / fmt::format("{}.jpg", view.id()), view.thumbnail_jpeg());
    }
  }
}

void RemoveObject(Client& client, const std::string& label, const std::vector<int64_t>& view_ids,
                  bool confirmed) {
  const std::string what =
      (view_ids.empty() ? "" : Counted(view_ids.size(), "view") + " of ") + '"' + label + '"';
  if (!confirmed && IsInteractive() && !Confirm("Delete " + what + "?")) {
    throw Error(Error::Code::kCancelled, "nothing was deleted");
  }
  if (!view_ids.empty()) {
    client.DeleteView(label, view_ids[0], {view_ids.begin() + 1, view_ids.end()});
  } else {
    client.DeleteObject(label);
  }
}

}  // namespace ventral
