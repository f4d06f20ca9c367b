#include "trainer/commands/learn_command.h"

#include <unistd.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <optional>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/learning/areas/filter_picture.h"
#include "core/learning/learn.h"
#include "core/learning/paper/paper_learning.h"
#include "core/media/image.h"
#include "core/model/model_file.h"
#include "trainer/commands/progress_bar.h"
#include "trainer/data_sets/training_set_reader.h"

namespace ventral {
namespace {

struct LearnArguments {
  std::string preset = "realtime";
  std::string out;
  std::optional<std::string> picture;
  std::optional<std::string> it;
  std::vector<std::string> inputs;
  LearningOptions options;
};

// Learning takes minutes, so a place that cannot be written is refused before it.
void RequireFolderOf(const std::filesystem::path& file) {
  const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
  if (access(folder.c_str(), W_OK) != 0 || std::filesystem::is_directory(file)) {
    throw Error(Error::Code::kInvalidArgument,
                "cannot write " + file.string() + ": name a file in a writable folder");
  }
}

void RunLearn(LearnArguments a) {
  const bool paper = a.preset == "paper";
  if (paper && (a.picture || a.it))
    throw Error(Error::Code::kInvalidArgument, "--picture and --it are for the realtime preset");
  if (a.it) {
    const std::string bytes = ReadFile(*a.it);
    a.options.it = Concerning("cannot load IT from " + *a.it, [&] { return DecodeIt(bytes); });
  }
  RequireFolderOf(a.out);
  if (a.picture) RequireFolderOf(*a.picture);
  a.options.progress = ProgressBar();
  const TrainingFiles files = FindTrainingFiles({a.inputs.begin(), a.inputs.end()});
  std::vector<std::filesystem::path> read = files.backdrops;
  for (const auto& sequence : files.sequences)
    read.insert(read.end(), sequence.begin(), sequence.end());
  if (a.it) read.emplace_back(*a.it);
  RefuseToOverwrite("--out", a.out, read);
  read.emplace_back(a.out);
  if (a.picture) RefuseToOverwrite("--picture", *a.picture, read);
  const Progress& progress = a.options.progress;
  const AnyWeights weights =
      paper
          ? AnyWeights(
                LearnPaper(ReadTrainingSet(PaperFiles(files), Stills::kWhole, progress), a.options))
          : AnyWeights(LearnRealtime(ReadTrainingSet(files, Stills::kCutOut, progress), a.options));
  const std::string bytes = EncodeModel(weights);
  WriteModelFile(a.out, bytes);
  if (a.picture) WriteImage(*a.picture, DrawFilters(std::get<Weights>(weights).cortex));
  std::cout << "Wrote " << a.out << " (" << bytes.size() << " bytes, " << ModelHash(bytes)
            << ").\n";
}

}  // namespace

void AddLearnCommand(CLI::App& app) {
  const auto a = std::make_shared<LearnArguments>();
  auto* command = app.add_subcommand("learn", "Learn new weights");
  command
      ->add_option("INPUT", a->inputs,
                   "Folders of rotation sequences, cut-outs and backdrop photos")
      ->required();
  command->add_option("--preset", a->preset, "The model to learn")
      ->check(CLI::IsMember({"realtime", "paper"}))
      ->capture_default_str();
  command->add_option("--out", a->out, "The model file to write")->required();
  command->add_option("--seed", a->options.seed, "The same seed gives the same weights")
      ->capture_default_str();
  command->add_option("--effort", a->options.effort, "Scales realtime's examples, time and memory")
      ->check(CLI::Range(kLeastEffort, kMostEffort))
      ->capture_default_str();
  command->add_option("--picture", a->picture,
                      "Also draw the learned filters, as a PNG or JPEG file");
  command->add_option("--it", a->it, "Newly taught weights for IT (default: the shipped model's)");
  command->callback([a] { RunLearn(*a); });
}

}  // namespace ventral
