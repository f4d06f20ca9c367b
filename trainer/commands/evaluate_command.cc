#include "trainer/commands/evaluate_command.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>
#include <set>

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/text.h"
#include "core/recognition/index_loader.h"
#include "core/recognition/views/known_object.h"
#include "trainer/commands/progress_bar.h"
#include "trainer/data_sets/test_set.h"
#include "trainer/enrollment/destination.h"
#include "trainer/evaluation/answering.h"
#include "trainer/evaluation/report.h"
#include "trainer/evaluation/summary.h"

namespace ventral {
namespace {

struct EvaluateArguments {
  std::string source;
  std::optional<std::string> gallery;
  std::optional<std::string> model;
  std::optional<std::string> images;
  std::optional<std::string> report;
  std::optional<int> min_size;
  float threshold = kDefaultThreshold;
  int enrolled_views = 0;
  bool json = false;
};

TestSet ListTests(const EvaluateArguments& a) {
  const std::filesystem::path path = a.source;
  TestSet set = std::filesystem::is_directory(path)
                    ? ListFolderTests(path, a.enrolled_views)
                    : ListCocoTests(path, a.images.value_or(path.parent_path()));
  for (const std::string& note : set.notes) std::cerr << "Left out: " << Printable(note) << '\n';
  if (set.trials.empty()) throw Error(Error::Code::kNotFound, a.source + " holds no image to test");
  return set;
}

std::shared_ptr<const Index> LoadIndexToTest(const EvaluateArguments& a) {
  const std::string location = a.gallery.value_or(DefaultGalleryLocation());
  auto index = LoadIndex(*OpenGallery(location, GalleryAccess::kReadOnly),
                         Model::Load(a.model.value_or(ShippedModelPath())));
  for (const DamagedView& view : index->damaged_views())
    std::cerr << "Left out: " << DescribeDamage(view.label, view.id) << '\n';
  if (index->objects().empty()) {
    throw Error(Error::Code::kFailedPrecondition, "the gallery holds no object: enroll one first");
  }
  return index;
}

void SpellAsEnrolled(const Index& index, TestSet& set) {
  for (Trial& trial : set.trials) {
    for (TrueObject& object : trial.truth)
      object.label = index.Spell(object.label).value_or(object.label);
  }
}

// A misspelled label would otherwise look like a poor recognizer.
void WarnOfUnknownLabels(const TestSet& set, const Index& index) {
  std::set<std::string> labels;
  for (const Trial& trial : set.trials) {
    for (const TrueObject& object : trial.truth) {
      if (!object.crowd) labels.insert(object.label);
    }
  }
  for (const auto& object : index.objects()) labels.erase(object->label);
  for (const std::string& label : labels) {
    std::cerr << "Not enrolled, so always missed: " << Printable(label) << '\n';
  }
}

void RunEvaluate(const EvaluateArguments& a) {
  if (const bool valid = a.threshold >= 0 && a.threshold <= 1; !valid) {
    throw Error(Error::Code::kInvalidArgument,
                fmt::format("--threshold is {} but must be from 0 to 1", a.threshold));
  }
  TestSet set = ListTests(a);
  if (a.report) {
    std::vector<std::filesystem::path> read = FilesOf({{}, a.gallery, a.model, {}, {}});
    read.emplace_back(a.source);
    for (const Trial& trial : set.trials) read.push_back(trial.file);
    RefuseToOverwrite("--report", *a.report, read);
  }
  const auto index = LoadIndexToTest(a);
  SpellAsEnrolled(*index, set);
  WarnOfUnknownLabels(set, *index);

  Query query;
  query.task = set.task;
  query.min_size = a.min_size;
  const Progress bar = ProgressBar();
  const std::vector<std::string> failures =
      AnswerTrials(index, query, set.trials, [&](double done) { bar("images", done); });
  for (const std::string& failure : failures) std::cerr << "error: " << Printable(failure) << '\n';

  const Score score = set.task == Query::Task::kClassify ? ScoreRankings(set.trials, a.threshold)
                                                         : ScoreDetections(set.trials, a.threshold);
  std::cout << (a.json ? SummarizeAsJson : SummarizeAsText)(score, set.trials.size()) << std::flush;
  if (a.report) WriteFile(*a.report, RenderReport(a.source, set.trials, score));
  if (!failures.empty()) throw CLI::RuntimeError(1);
}

}  // namespace

void AddEvaluateCommand(CLI::App& app) {
  const auto a = std::make_shared<EvaluateArguments>();
  auto* command = app.add_subcommand("evaluate", "Score a gallery on labeled images");
  command
      ->add_option("SOURCE", a->source,
                   "A COCO JSON file to search; or a folder to classify, with a subfolder for each "
                   "label or images named LABEL__DEGREES")
      ->required();
  command->add_option("--gallery", a->gallery, "The gallery file (default: the server's default)");
  command->add_option("--model", a->model, "The model file (default: the shipped one)");
  command->add_option("--threshold", a->threshold, "The lowest score to accept")
      ->capture_default_str();
  command
      ->add_option("--min-size", a->min_size,
                   "The longest side, in pixels, of the smallest object to search for")
      ->check(CLI::Range(kSmallestMinSize, std::numeric_limits<int>::max()));
  command->add_option("--images", a->images,
                      "The folder that a COCO file's names count from (default: its own)");
  command
      ->add_option("--enrolled-views", a->enrolled_views,
                   "Leave out this many evenly spaced LABEL__DEGREES images, from 0 degrees")
      ->check(CLI::Range(0, 360));
  command->add_option("--report", a->report, "Write an HTML report to this file");
  command->add_flag("--json", a->json, "Print the figures as one line of JSON");
  command->callback([a] { RunEvaluate(*a); });
}

}  // namespace ventral
