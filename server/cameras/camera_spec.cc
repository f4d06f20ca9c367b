#include "server/cameras/camera_spec.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/media/camera.h"

namespace ventral {

std::vector<CameraSpec> ParseCameraSpecs(const std::vector<std::string>& values,
                                         const std::vector<std::string>& pins) {
  std::vector<CameraSpec> specs;
  for (const std::string& value : values) {
    const auto refuse = [&](const std::string& rule) {
      throw Error(Error::Code::kInvalidArgument,
                  "camera number " + std::to_string(specs.size() + 1) + " " + rule);
    };
    const size_t equals = value.find('=');
    const std::string name = value.substr(0, equals);
    // An address without a name can hold an equals sign too.
    if (equals == std::string::npos || equals + 1 == value.size() || name.empty() ||
        name.find_first_of(":/@?") != std::string::npos || Printable(name) != name) {
      refuse("must be NAME=SOURCE, where NAME is text without : / @ or ?");
    }
    if (std::ranges::count(specs, name, &CameraSpec::name) > 0) refuse("repeats the name " + name);
    specs.push_back({name, value.substr(equals + 1)});
    KindOfCamera(specs.back().source);
  }
  for (const std::string& value : pins) {
    const size_t equals = value.find('=');
    const auto spec = std::ranges::find(specs, value.substr(0, equals), &CameraSpec::name);
    if (equals == std::string::npos || spec == specs.end() || spec->pin) {
      throw Error(Error::Code::kInvalidArgument,
                  "a camera's pin must be NAME=FINGERPRINT, with the NAME of a --camera, once");
    }
    spec->pin = ParseCameraPin(spec->source, value.substr(equals + 1));
  }
  return specs;
}

}  // namespace ventral
