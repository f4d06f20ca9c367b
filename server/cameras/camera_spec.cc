#include "server/cameras/camera_spec.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/media/camera.h"
#include "proto/cpp/intrinsics.h"
#include "server/services/frame_messages.h"

namespace ventral {

std::vector<CameraSpec> ParseCameraSpecs(const std::vector<std::string>& values,
                                         const std::vector<std::string>& pins,
                                         const std::vector<std::string>& intrinsics) {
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
  const auto set_each = [&](const std::vector<std::string>& settings, auto field,
                            const std::string& form, const auto& parse) {
    for (const std::string& value : settings) {
      const size_t equals = value.find('=');
      const auto spec = std::ranges::find(specs, value.substr(0, equals), &CameraSpec::name);
      Require(equals != std::string::npos && spec != specs.end() && !(*spec.*field),
              "a camera's " + form + ", with the NAME of a --camera, once");
      *spec.*field = parse(spec->source, value.substr(equals + 1));
    }
  };
  set_each(pins, &CameraSpec::pin, "pin must be NAME=FINGERPRINT", ParseCameraPin);
  set_each(intrinsics, &CameraSpec::intrinsics, "intrinsics must be NAME=FX,FY,CX,CY",
           [](const std::string& /*source*/, const std::string& text) {
             return ToIntrinsics(ParseIntrinsics(text));
           });
  return specs;
}

}  // namespace ventral
