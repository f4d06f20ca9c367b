#include "client/cli/objects_commands.h"

#include <fmt/core.h>

#include <iostream>

#include "client/cli/output/json_lines.h"
#include "client/terminal/terminal.h"
#include "core/base/files.h"
#include "core/base/text.h"

namespace ventral {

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
  if (!json) std::cout << "  VIEW  TURN\n";
  for (const v1::View& view : object.views()) {
    const std::string turn =
        view.has_turn_degrees() ? fmt::format("{:.0f}", view.turn_degrees()) : "-";
    std::cout << (json ? JsonLine(label, view)
                       : fmt::format("{:6}  {:>4}{}\n", view.id(), turn,
                                     view.damaged() ? "  damaged" : ""));
    if (!thumbnail_folder.empty()) {
      WriteFile(thumbnail_folder / fmt::format("{}.jpg", view.id()), view.thumbnail_jpeg());
    }
  }
}

void RemoveObject(Client& client, const std::string& label, std::optional<int64_t> view_id,
                  bool confirmed) {
  const std::string what =
      view_id ? fmt::format("view {} of \"{}\"", *view_id, label) : fmt::format("\"{}\"", label);
  if (!confirmed && IsInteractive() && !Confirm("Delete " + what + "?")) {
    throw Error(Error::Code::kCancelled, "nothing was deleted");
  }
  if (view_id) {
    client.DeleteView(label, *view_id);
  } else {
    client.DeleteObject(label);
  }
}

}  // namespace ventral
