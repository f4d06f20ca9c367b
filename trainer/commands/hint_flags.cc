#include "trainer/commands/hint_flags.h"

#include <algorithm>
#include <sstream>

#include "client/terminal/terminal.h"
#include "core/base/error.h"
#include "core/base/files.h"

namespace ventral {
namespace {

// Takes what follows the last colon off the text, with that colon.
std::string TakeLastPart(std::string& text) {
  const size_t colon = text.rfind(':');
  std::string part = text.substr(colon + 1);
  text.resize(colon == std::string::npos ? 0 : colon);
  return part;
}

v1::Point ParsePoint(const std::string& text) {
  const std::vector<int> numbers = ParseNumbers(text).value_or(std::vector<int>());
  if (numbers.size() != 2)
    throw Error(Error::Code::kInvalidArgument,
                '"' + text + "\" is not a point: give X,Y in whole pixels");
  v1::Point point;
  point.set_x(numbers[0]);
  point.set_y(numbers[1]);
  return point;
}

// `place` is [FILE:][FRAME], as it stood before the numbers.
void AddHint(const std::string& place, v1::Hint hint, Upload& upload) {
  std::string file = place;
  if (const auto frame = ParseNumbers(TakeLastPart(file)); frame && frame->size() == 1) {
    hint.set_frame(frame->front());
  } else {
    file = place;
  }
  if (upload.recording) {
    if (!place.empty() || !hint.has_box())
      throw Error(Error::Code::kInvalidArgument, "--camera takes only a box, for its first frame");
    *upload.recording->mutable_box() = hint.box();
  }
  bool meant = file.empty();
  for (UploadFile& input : upload.files) {
    if (!file.empty() && input.path.filename() != file && !IsSameFile(input.path, file)) continue;
    meant = true;
    if (hint.has_box() && hint.frame() == 0 && !input.box) {
      input.box = hint.box();
    } else {
      input.hints.push_back(hint);
    }
    if (file.empty() && upload.settings.stills_as_video()) break;
  }
  if (!meant) throw Error(Error::Code::kInvalidArgument, '"' + file + "\" is none of the inputs");
}

}  // namespace

void AddHints(const std::vector<std::string>& boxes, const std::vector<std::string>& points,
              Upload& upload) {
  for (std::string text : boxes) {
    v1::Hint hint;
    *hint.mutable_box() = ParseBox(TakeLastPart(text));
    AddHint(text, hint, upload);
  }
  for (std::string text : points) {
    v1::Hint hint;
    *hint.mutable_point() = ParsePoint(TakeLastPart(text));
    AddHint(text, hint, upload);
  }
}

std::optional<std::vector<int>> ParseNumbers(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  std::vector<int> numbers;
  while (!(stream >> std::ws).eof()) {
    if (!(stream >> numbers.emplace_back())) return std::nullopt;
  }
  return numbers;
}

}  // namespace ventral
