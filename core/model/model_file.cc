#include "core/model/model_file.h"

#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/model/bytes.h"
#include "core/model/shipped_weights.h"

namespace ventral {
namespace {

constexpr std::string_view kMagic = "VENTRALM";
constexpr uint32_t kFormatVersion = 2;

constexpr size_t kMaxSubwords = 1 << 16;  // A subword's number is cached in 16 bits.

std::string Checksum(std::string_view bytes) {
  std::string digest(SHA256_DIGEST_LENGTH, '\0');
  SHA256(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
         reinterpret_cast<uint8_t*>(digest.data()));
  return digest;
}

bool AllFinite(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool Fits(const DenseWeights& dense, int inputs, size_t outputs) {
  return dense.inputs == inputs && outputs > 0 && dense.weights.size() == inputs * outputs &&
         dense.scales.size() == outputs && dense.biases.size() == outputs &&
         AllFinite(dense.biases) &&
         std::ranges::all_of(dense.scales, [](float scale) { return std::isnormal(scale); });
}

bool Fits(const HorizontalWeights& horizontal, size_t neurons) {
  return horizontal.floors.size() == neurons &&
         horizontal.weights.size() == kHorizontalColumns * neurons &&
         AllFinite(horizontal.floors) && AllFinite(horizontal.weights);
}

bool Fits(const AreaWeights& area, int neurons_below, int neurons) {
  return Fits(area.bottom_up, kFieldSide * kFieldSide * neurons_below, neurons) &&
         Fits(area.horizontal, neurons);
}

bool Fits(const VerifierWeights& verifier, int measurements) {
  const size_t row = measurements + 1;
  return verifier.output.size() >= row &&
         verifier.hidden.size() == (verifier.output.size() - row) * row &&
         AllFinite(verifier.hidden) && AllFinite(verifier.output);
}

bool Fits(const CellThresholds& t) {
  const auto is_share = [](float value) { return std::abs(value) <= 1; };
  return std::ranges::all_of(
      std::array{t.outline_bonus / kSameCell, t.least_vote / kSameCell, t.least_support / kSameCell,
                 t.blank / kSameCell, t.unrelated, t.no_position, t.no_pull},
      is_share);
}

bool Fits(const ItWeights& it) {
  int below = kSimpleCells;
  for (size_t i = 0; i < kItLayers.size(); ++i) {
    if (!Fits(it.layers[i], kFieldSide * kFieldSide * below, kItLayers[i].neurons)) return false;
    below = kItLayers[i].neurons;
  }
  return Fits(it.hidden, kItReadoutInputs, kItHiddenNeurons) &&
         Fits(it.output, kItHiddenNeurons, size_t{2} * kCellNumbers);
}

bool AreWholeScenes(size_t cells) {
  return cells > 0 && cells % (size_t{kNegativeSide} * kNegativeSide) == 0;
}

bool Fits(const Verifiers& v) {
  return Fits(v.coarse, kPlaceMeasurements) && Fits(v.it, kMatchMeasurements) &&
         Fits(v.fine, kMatchMeasurements) && Fits(v.ranking, kRankingMeasurements);
}

bool Fits(const Weights& w) {
  const int hidden = w.readout.hidden.outputs();
  return Fits(w.cortex.v1, kFormNeurons) && Fits(w.cortex.v2, kV1Neurons, kV2Neurons) &&
         Fits(w.cortex.v4, kV2Neurons, kV4Neurons) && hidden % kDenseNeurons == 0 &&
         Fits(w.readout.hidden, kReadoutInputs, hidden) &&
         Fits(w.readout.output, hidden, kCellNumbers) && w.words.size() >= kSubwords &&
         w.subwords.size() == w.words.size() * kSubwords && w.subwords.size() <= kMaxSubwords &&
         AreWholeScenes(w.negatives.size()) && Fits(w.it) &&
         AreWholeScenes(w.it_negatives.size()) && Fits(w.verifiers) && Fits(w.thresholds) &&
         Fits(w.gist, kGistInputs, kCellNumbers);
}

bool Fits(const std::vector<float>& values, size_t rows, size_t columns) {
  return values.size() == rows * columns && AllFinite(values);
}

bool Fits(const PaperHorizontal& horizontal, size_t sets) {
  return Fits(horizontal.floors, sets, 1) && Fits(horizontal.weights, sets, kPaperHorizontalInputs);
}

bool Fits(const PaperArea& area, const SheetShape& shape) {
  return Fits(area.bottom_up, shape.neurons(), shape.inputs()) &&
         Fits(area.horizontal, shape.neurons());
}

bool Fits(const PaperCortex& w) {
  constexpr size_t kNeurons = kPaperV4.neurons();
  return Fits(w.v1, kOrientations) && Fits(w.v2, kPaperV2) && Fits(w.v4, kPaperV4) &&
         Fits(w.mean, kNeurons, 1) &&
         Fits(w.projection, std::max<size_t>(1, w.projection.size() / kNeurons), kNeurons);
}

bool Fits(const PaperWeights& w) { return Fits(w.cortex) && Fits(w.ranking, kPaperMeasurements); }

// Format 1 had no IT, and so its verifiers weighed other measurements. It keeps its areas, cells
// and words, and gets the rest from the shipped model.
Weights ReadFormat1(ByteReader& reader) {
  Weights w = ShippedWeights();
  VerifierWeights unused;
  reader(w.cortex, w.readout, w.words, w.subwords, w.negatives, unused, unused);
  return w;
}

template <typename Preset>
Preset Read(ByteReader& reader) {
  Preset weights{};
  reader(weights);
  return weights;
}

template <typename Preset>
Preset Checked(Preset weights, const ByteReader& reader) {
  if (!reader.done() || !Fits(weights)) {
    throw Error(Error::Code::kDataLoss, "the weights do not fit the model's shape");
  }
  return weights;
}

}  // namespace

std::string EncodeModel(const AnyWeights& weights) {
  ByteWriter writer;
  writer(kFormatVersion, static_cast<uint32_t>(weights.index()));
  std::visit(writer, weights);
  const std::string bytes = std::string(kMagic) + writer.bytes();
  return bytes + Checksum(bytes);
}

AnyWeights DecodeModel(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) throw Error(Error::Code::kDataLoss, "not a Ventral model file");
  const size_t size = std::max(bytes.size(), kMagic.size() + SHA256_DIGEST_LENGTH);
  const std::string_view body = bytes.substr(0, size - SHA256_DIGEST_LENGTH);
  if (bytes.substr(body.size()) != Checksum(body)) {
    throw Error(Error::Code::kDataLoss, "the file is damaged or cut off: its checksum is wrong");
  }
  ByteReader reader(body.substr(kMagic.size()));
  uint32_t version = 0;
  uint32_t preset = 0;
  reader(version, preset);
  if (version < 1 || version > kFormatVersion || preset >= std::variant_size_v<AnyWeights>) {
    throw Error(Error::Code::kFailedPrecondition, "format version " + std::to_string(version) +
                                                      ", preset " + std::to_string(preset) +
                                                      " needs a newer Ventral");
  }
  if (preset == 0)
    return Checked(version == 1 ? ReadFormat1(reader) : Read<Weights>(reader), reader);
  return Checked(Read<PaperWeights>(reader), reader);
}

bool IsCurrentFormat(std::string_view bytes) {
  ByteReader reader(bytes.substr(kMagic.size()));
  return Read<uint32_t>(reader) == kFormatVersion;
}

ItWeights DecodeIt(std::string_view bytes) {
  ByteReader reader(bytes);
  return Checked(Read<ItWeights>(reader), reader);
}

std::string ModelHash(std::string_view bytes) {
  return Hex(bytes.substr(bytes.size() - SHA256_DIGEST_LENGTH));
}

void WriteModelFile(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path partial = path.string() + ".partial";
  std::ofstream file(partial, std::ios::binary);
  file << bytes;
  file.close();
  std::error_code error(file ? 0 : errno, std::generic_category());
  if (!error) std::filesystem::rename(partial, path, error);
  if (error) {
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error(Error::Code::kFailedPrecondition,
                "cannot write " + path.string() + ": " + error.message());
  }
}

}  // namespace ventral
