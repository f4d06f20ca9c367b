#include "trainer/commands/reproduce_command.h"

#include <CLI/CLI.hpp>
#include <optional>

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/learning/paper/paper_learning.h"
#include "core/media/input.h"
#include "core/recognition/presets/paper_model.h"
#include "trainer/commands/progress_bar.h"
#include "trainer/data_sets/coco.h"
#include "trainer/data_sets/test_set.h"
#include "trainer/data_sets/training_set_reader.h"
#include "trainer/reproduction/tables.h"

namespace ventral {
namespace {

struct ReproduceArguments {
  std::string coil;
  std::optional<std::string> six_objects;
  std::vector<std::string> scenes;
  std::optional<std::string> model;
  std::optional<std::string> paper_model;
  std::vector<std::string> training_set;
  bool ablations = false;
  float effort = 0.1F;

  // A data set that was not named is looked for beside COIL-100.
  [[nodiscard]] std::filesystem::path Beside(const char* name) const {
    return std::filesystem::weakly_canonical(std::filesystem::path(coil) / ".." / name);
  }
};

std::shared_ptr<const Model> LoadPreset(const std::string& file, const std::string& preset) {
  auto model = Model::Load(file);
  if (model->preset() != preset)
    throw Error(Error::Code::kInvalidArgument, file + " is no " + preset + " model");
  return model;
}

void CompareWithPaper(const ReproduceArguments& a, const PicturesByLabel& turns) {
  std::vector<Split> backdrops;
  if (a.six_objects || std::filesystem::exists(a.Beside("six-objects"))) {
    backdrops = SplitBackdrops(a.six_objects.value_or(a.Beside("six-objects")));
  }
  Contenders contenders;
  contenders.realtime = LoadPreset(a.model.value_or(ShippedModelPath()), "realtime");
  const TrainingFiles files = PaperFiles(FindTrainingFiles({a.coil}));
  for (const auto& [label, turn] : turns) {
    if (std::ranges::count(files.sequences, turn) > 0)
      contenders.paper_learned_from.push_back(label);
  }
  LearningOptions options;
  options.progress = ProgressBar();
  contenders.paper =
      a.paper_model
          ? LoadPreset(*a.paper_model, "paper")
          : MakePaperModel(
                LearnPaper(ReadTrainingSet(files, Stills::kWhole, options.progress), options), "");
  PrintCoilTable(contenders, turns);
  if (backdrops.empty()) {
    std::cerr
        << "The six-object experiments were left out: name their folder with --six-objects.\n";
  } else {
    PrintBackdropTable(contenders, backdrops);
  }
}

SceneSet ReadSceneSet(const std::filesystem::path& folder) {
  InputsByLabel inputs;
  if (std::filesystem::exists(folder / "enroll.json")) {
    for (const CocoImage& image : ReadCoco(folder / "enroll.json", folder)) {
      for (const CocoBox& marked : image.boxes) {
        if (!marked.crowd) inputs[marked.label].push_back({image.file, marked.box});
      }
    }
  } else {
    for (const std::filesystem::path& video : ListMedia(folder / "enroll"))
      inputs[video.stem()].push_back({video, std::nullopt});
  }
  return {folder.filename(), CutOutInputs(inputs),
          ListCocoTests(folder / "truth.json", folder).trials};
}

void Ablate(const ReproduceArguments& a) {
  std::vector<SceneSet> sets;
  sets.reserve(a.scenes.size());
  for (const std::string& folder : a.scenes)
    sets.push_back(ReadSceneSet(std::filesystem::weakly_canonical(folder)));
  if (sets.empty()) sets = {ReadSceneSet(a.Beside("belongings")), ReadSceneSet(a.Beside("drinks"))};
  std::vector<std::filesystem::path> inputs(a.training_set.begin(), a.training_set.end());
  if (inputs.empty()) inputs = {a.Beside("eth-80"), a.Beside("rooms"), a.Beside("photos")};
  LearningOptions options;
  options.effort = a.effort;
  PrintAblationTable(ReadTrainingSet(FindTrainingFiles(inputs), Stills::kCutOut, ProgressBar()),
                     std::move(sets), options);
}

}  // namespace

void AddReproduceCommand(CLI::App& app) {
  const auto a = std::make_shared<ReproduceArguments>();
  auto* command = app.add_subcommand("reproduce", "Repeat the source paper's experiments");
  command->add_option("COIL", a->coil, "The folder of COIL-100; other data is looked for beside it")
      ->required();
  command->add_option("--six-objects", a->six_objects, "A folder of BACKDROP/LABEL/pictures");
  command->add_option("--model", a->model, "The realtime model (default: the shipped one)");
  command->add_option("--paper-model", a->paper_model,
                      "A paper model learned from COIL (default: learn one now)");
  command->add_flag("--ablations", a->ablations, "Measure what each mechanism is worth instead");
  command
      ->add_option("--scenes,--turntable", a->scenes,
                   "For ablations: a folder with truth.json, and enroll.json or videos in enroll/")
      ->allow_extra_args(false);
  command->add_option("--learn-from", a->training_set, "For ablations: the inputs of `learn`");
  command->add_option("--effort", a->effort, "For ablations: as in `learn`")
      ->check(CLI::Range(kLeastEffort, kMostEffort))
      ->capture_default_str();
  command->callback([a] { a->ablations ? Ablate(*a) : CompareWithPaper(*a, ListTurns(a->coil)); });
}

}  // namespace ventral
