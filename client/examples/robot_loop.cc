// Teaches a server an object, and then steers toward it for some frames of a camera.
// usage: robot_loop SERVER LABEL TURN_VIDEO CAMERA FRAMES
#include <iostream>

#include "client/client.h"
#include "core/media/camera.h"
#include "core/media/image.h"

int main(int argc, char** argv) try {
  if (argc != 6)
    throw std::runtime_error("usage: robot_loop SERVER LABEL TURN_VIDEO CAMERA FRAMES");
  ventral::Client client(argv[1]);
  ventral::Upload upload;
  upload.settings.set_label(argv[2]);
  upload.files = {{argv[3], std::nullopt}};
  client.Enroll(upload);

  ventral::v1::SearchOptions options;
  options.add_labels(argv[2]);
  ventral::RecognitionStream stream = client.OpenStream({}, options);
  const auto camera = ventral::OpenCamera(argv[4], {});
  for (int left = std::stoi(argv[5]); left > 0; --left) {
    ventral::v1::Frame frame;
    frame.set_image(ventral::EncodeJpeg(camera->Next().bgr));
    stream.Send(std::move(frame));
    const auto result = stream.Receive().value();
    // A remembered box is only where the object was.
    if (result.detections().empty() || !result.detections(0).observed()) {
      std::cout << "wait\n";
      continue;
    }
    const ventral::v1::Box& box = result.detections(0).box();
    std::cout << "steer " << (2.0 * box.x() + box.width()) / result.frame().width() - 1 << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
