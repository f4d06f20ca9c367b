#include "client/cli/correction_commands.h"

#include <fmt/core.h>

#include <iostream>
#include <map>

#include "client/cli/frame_source.h"
#include "client/cli/output/explanation_picture.h"
#include "client/cli/output/json_lines.h"
#include "client/cli/output/outcome_text.h"
#include "client/cli/output/table_rows.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/media/image.h"

namespace ventral {
namespace {

namespace fs = std::filesystem;

v1::RecognizeRequest ReadRequest(const PictureArguments& picture) {
  FrameSource frames(picture.path);
  while (std::optional<FrameSource::Item> item = frames.Next()) {
    if (item->index != picture.frame) continue;
    v1::RecognizeRequest request;
    *request.mutable_frame() = std::move(item->frame);
    return request;
  }
  throw Error(Error::Code::kNotFound,
              fmt::format("{} has no frame {}", picture.path, picture.frame));
}

}  // namespace

void ExplainObject(const Client& client, const std::string& label, const PictureArguments& picture,
                   const SearchArguments& search, bool json, fs::path output) {
  const v1::GetObjectResponse object = client.GetObject(label);
  if (output.empty()) output = fs::path(picture.path).stem().concat(".explained.jpg");
  Require(!fs::exists(output) || !fs::equivalent(output, picture.path),
          "the output would replace the picture; choose another name");
  v1::RecognizeRequest request = ReadRequest(picture);
  *request.mutable_options() = search.ToOptions();
  request.mutable_options()->set_explain(label);
  const v1::RecognizeResponse response = client.Recognize(request);
  if (!json) std::cout << fmt::format("   SCORE  {:<20}  {:>6}  OUTCOME\n", "X,Y,W,H", "VIEW");
  for (int number = 0; const v1::Candidate& candidate : response.candidates()) {
    std::cout << (json ? JsonLine(object.label(), candidate)
                       : fmt::format("{}  {:5.2f}  {:<20}  {:6}  {}\n", ++number, candidate.score(),
                                     BoxText(candidate.box()), candidate.view_id(),
                                     Printable(Describe(candidate))));
  }
  if (response.candidates().empty()) std::cerr << "Lost at the search: no place drew a vote.\n";
  const v1::RawImage& raw = request.frame().raw();
  const cv::Mat bgr = request.frame().has_raw() ? ConvertRawPixels(raw.data(), raw.width(),
                                                                   raw.height(), 0, raw.encoding())
                                                : DecodeImage(request.frame().image()).Flat();
  WriteImage(output, DrawExplanation(bgr, response, object));
  std::cerr << "Drawn in " << Printable(output.string()) << '\n';
}

void AddCounterExample(Client& client, const std::string& label, const PictureArguments& picture,
                       const std::optional<std::string>& box) {
  v1::RecognizeRequest request = ReadRequest(picture);
  v1::Box chosen;
  if (box) {
    chosen = ParseBox(*box);
  } else {
    request.mutable_options()->add_labels(label);
    const v1::RecognizeResponse response = client.Recognize(request);
    Require(response.detections_size() == 1,
            fmt::format("the picture has {} of \"{}\", so give a --box",
                        Counted(response.detections_size(), "detection"), label));
    chosen = response.detections(0).box();
  }
  const int64_t id = client.AddCounterExample(label, request.frame(), chosen);
  std::cout << fmt::format("Stored {} as counter-example {} of \"{}\".\n", BoxText(chosen), id,
                           Printable(label));
}

void ListCounterExamples(const Client& client, const std::string& label, bool json,
                         const fs::path& thumbnail_folder) {
  const v1::GetObjectResponse object = client.GetObject(label);
  if (!thumbnail_folder.empty()) fs::create_directories(thumbnail_folder);
  if (object.counter_examples().empty()) std::cerr << "It has no counter-example.\n";
  for (const v1::CounterExample& other : object.counter_examples()) {
    std::cout << (json ? JsonLine(object.label(), other)
                       : fmt::format("{}{}\n", other.id(), other.damaged() ? "  damaged" : ""));
    if (!thumbnail_folder.empty())
      WriteFile(thumbnail_folder / fmt::format("{}.jpg", other.id()), other.thumbnail_jpeg());
  }
}

void SetProperties(Client& client, const std::string& label, const PropertyArguments& change,
                   bool json) {
  v1::UpdateObjectRequest request;
  if (change.threshold) request.mutable_set()->set_threshold(*change.threshold);
  if (change.size_meters) request.mutable_set()->set_size_meters(*change.size_meters);
  for (const std::string& entry : change.data) {
    const size_t equals = entry.find('=');
    Require(equals != std::string::npos, "--data must be KEY=VALUE");
    (*request.mutable_set()->mutable_data())[entry.substr(0, equals)] = entry.substr(equals + 1);
  }
  request.set_clear_threshold(change.clear_threshold);
  request.set_clear_size(change.clear_size);
  request.mutable_clear_keys()->Assign(change.clear_keys.begin(), change.clear_keys.end());
  if (request.ByteSizeLong() > 0) {
    request.set_label(label);
    client.UpdateObject(request);
  }
  const v1::GetObjectResponse object = client.GetObject(label);
  const v1::ObjectProperties& now = object.properties();
  if (json) {
    std::cout << JsonLine(object.label(), now);
    return;
  }
  std::cout << fmt::format(
      "threshold  {}\nsize       {}\n",
      now.has_threshold() ? fmt::format("{}", now.threshold()) : "the default",
      now.has_size_meters() ? fmt::format("{} m", now.size_meters()) : "unknown");
  for (const auto& [key, value] :
       std::map<std::string, std::string>(now.data().begin(), now.data().end()))
    std::cout << fmt::format("data       {}={}\n", Printable(key), Printable(value));
}

}  // namespace ventral
