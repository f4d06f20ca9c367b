#include "core/recognition/model.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/model_file.h"
#include "core/recognition/presets/paper_model.h"
#include "core/recognition/presets/realtime_model.h"

namespace ventral {

std::shared_ptr<const Model> Model::Load(const std::filesystem::path& path) {
  const std::string name = "the model " + path.string();
  const std::string bytes = ReadFile(path, name);
  AnyWeights weights = Concerning("cannot load " + name, [&] { return DecodeModel(bytes); });
  if (auto* paper = std::get_if<PaperWeights>(&weights))
    return MakePaperModel(std::move(*paper), ModelHash(bytes));
  // An older format takes parts of the shipped model, on which its cached features depend too.
  std::string hash = IsCurrentFormat(bytes) ? ModelHash(bytes) : ModelHash(EncodeModel(weights));
  return std::make_shared<const RealtimeModel>(std::get<Weights>(std::move(weights)),
                                               std::move(hash));
}

}  // namespace ventral
