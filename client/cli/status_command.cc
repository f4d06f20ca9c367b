#include "client/cli/status_command.h"

#include <cmath>
#include <iostream>
#include <tuple>

#include "client/cli/output/camera_text.h"
#include "client/cli/output/json_lines.h"
#include "core/base/text.h"

namespace ventral {
namespace {

constexpr std::chrono::seconds kStatusTimeout(5);  // The answer takes no work.

}  // namespace

void PrintStatus(const std::string& address, const Credentials& credentials, double wait_seconds,
                 bool json) {
  const Client client(address, kStatusTimeout, credentials);
  // If this fails, the next call says why.
  std::ignore = client.WaitUntilReady(std::chrono::milliseconds(std::lround(wait_seconds * 1000)));
  const v1::GetServerInfoResponse info = client.GetServerInfo();
  if (json) {
    std::cout << JsonLine(info);
    return;
  }
  std::cout << "server   " << Printable(address) << ", ready, Ventral " << Printable(info.version())
            << ", " << Counted(info.threads(), "thread") << "\n"
            << "model    " << Printable(info.model_preset() + " " + info.model_hash()) << '\n'
            << "gallery  " << Counted(info.objects(), "object") << ", "
            << Counted(info.views(), "view") << ", version " << info.gallery_version() << '\n';
  for (const v1::DamagedView& view : info.damaged_views()) {
    std::cout << "warning  " << DescribeDamage(view.label(), view.view_id())
              << "; delete it with `objects remove LABEL --view ID`\n";
  }
}

void PrintCameras(const Client& client, bool json) {
  const v1::ListCamerasResponse list = client.ListCameras();
  if (list.cameras().empty())
    std::cerr << "The server has no camera. Start it with: --camera NAME=SOURCE\n";
  for (const v1::CameraStatus& camera : list.cameras())
    std::cout << (json ? JsonLine(camera) : Describe(camera) + '\n');
}

}  // namespace ventral
