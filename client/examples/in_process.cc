// Enrolls an object and finds it in a video, with no server.
// usage: in_process GALLERY LABEL TURN_VIDEO VIDEO
#include <iostream>

#include "core/enrollment/enrollment.h"
#include "core/media/video_reader.h"
#include "core/recognition/glance.h"
#include "core/recognition/index_loader.h"

int main(int argc, char** argv) try {
  if (argc != 5) throw std::runtime_error("usage: in_process GALLERY LABEL TURN_VIDEO VIDEO");
  const auto gallery = ventral::OpenGallery(argv[1]);
  ventral::Addition addition;
  addition.label = argv[2];
  for (const ventral::ChosenView& view : ventral::CutOutViews({{argv[3], std::nullopt}}).views) {
    addition.views.push_back({ventral::EncodeView(view.cut_out, view.turn_degrees), ""});
  }
  gallery->Add(addition);

  const auto index = ventral::LoadIndex(*gallery, ventral::Model::Load(MODEL));
  for (ventral::VideoReader video(argv[4]); const auto frame = video.Next();) {
    for (const ventral::Detection& found : ventral::Look(index, frame->bgr).detections) {
      std::cout << frame->index << ' ' << found.label << ' ' << found.score << '\n';
    }
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
