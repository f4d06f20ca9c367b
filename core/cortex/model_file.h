#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/cortex/weights.h"

namespace ventral {

// The model file, as docs/formats.md lays it out.
std::string EncodeModel(const Weights& weights);

// Throws Error (kDataLoss or kFailedPrecondition) unless the bytes are a whole model that this
// program can run.
Weights DecodeModel(std::string_view bytes);

// The checksum that ends a model file, in hex.
std::string ModelHash(std::string_view bytes);

// Replaces `path` in one step, so that a reader never sees half a file.
void WriteModelFile(const std::filesystem::path& path, std::string_view bytes);

}  // namespace ventral
