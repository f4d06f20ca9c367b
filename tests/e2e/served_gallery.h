#pragma once

#include "client/client.h"
#include "core/media/image.h"
#include "tests/support/refusal.h"
#include "tests/support/scenes.h"
#include "tests/support/servers/server_process.h"

namespace ventral::testing {

// Seeds of generated objects.
inline constexpr uint64_t kMug = 1;
inline constexpr uint64_t kCan = 2;
inline constexpr uint64_t kNewcomer = 3;

// A real server whose gallery holds "can" and "mug", at version 2.
class ServedGallery : public ::testing::Test {
 protected:
  static v1::RecognizeRequest RequestFor(const cv::Mat& bgr) {
    v1::RecognizeRequest request;
    request.mutable_frame()->set_image(EncodeJpeg(bgr));
    return request;
  }

  // The best label in a scene of this object, or "" if nothing is found.
  std::string NameOf(uint64_t solid) const {
    const auto response = client_.Recognize(RequestFor(ComposeScene({.solid = solid}).bgr));
    return response.detections().empty() ? "" : response.detections(0).label();
  }

  std::string WriteScene(const std::string& name, uint64_t solid) const {
    return scratch_.Write(name, EncodeJpeg(ComposeScene({.solid = solid}).bgr));
  }

  std::string WriteVideo(const std::string& name, uint64_t solid, int frames = 48) const {
    WriteTurnVideo(scratch_ / name, solid, frames);
    return scratch_ / name;
  }

  Outcome Ventral(std::vector<std::string> words) const {
    words.insert(words.begin(), {"ventral", "--server", server_.address()});
    return RunToEnd(words);
  }

  ScratchFolder scratch_;
  std::string gallery_ = WriteGallery();
  ServerProcess server_{gallery_};
  Client client_{server_.address()};

 private:
  std::string WriteGallery() const {
    const auto gallery = OpenGallery(scratch_ / "gallery.db");
    gallery->Add(TurnOfSolid("mug", kMug, 8));
    gallery->Add(TurnOfSolid("can", kCan, 8));
    return scratch_ / "gallery.db";
  }
};

}  // namespace ventral::testing
