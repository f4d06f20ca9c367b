#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <variant>

#include "core/model/weights.h"

namespace ventral {

// In the order of the presets' numbers in the file.
using AnyWeights = std::variant<Weights, PaperWeights>;

// The model file, as docs/formats.md lays it out.
std::string EncodeModel(const AnyWeights& weights);

// Throws Error (kDataLoss or kFailedPrecondition) unless the bytes are a whole model that this
// program can run.
AnyWeights DecodeModel(std::string_view bytes);

// Of bytes that DecodeModel accepts.
bool IsCurrentFormat(std::string_view bytes);

// The weights that models/it writes. Throws Error (kDataLoss) unless they have IT's shape.
ItWeights DecodeIt(std::string_view bytes);

// The checksum that ends a model file, in hex.
std::string ModelHash(std::string_view bytes);

// Replaces `path` in one step, so that a reader never sees half a file.
void WriteModelFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace ventral
