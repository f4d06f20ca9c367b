#pragma once

#include <filesystem>
#include <memory>

#include "core/recognition/index/segment.h"

// A segment in an ArrayFile, with all else that recognition needs of its objects' views. Each kind
// of array is kept together, so that what no frame asks for is never read.
namespace ventral {

// How the names of the files that this model can use begin.
std::string SegmentFilePrefix(const RealtimeModel& model);

// Objects of any segments, or of none.
std::unique_ptr<const ArrayFile> WriteSegment(const RealtimeModel& model,
                                              const KnownObjects& objects,
                                              const std::filesystem::path& folder);

// Those objects in their order, with only their stamps, views and segment. Throws Error for a file
// that is damaged.
KnownObjects ReadSegment(const RealtimeModel& model, std::unique_ptr<const ArrayFile> file,
                         std::filesystem::path path);

}  // namespace ventral
