#pragma once

namespace ventral {

inline constexpr const char* kDefaultAddress = "127.0.0.1:50051";

// In bytes. gRPC's default of 4 MiB is less than a raw 1080p frame; this holds a 4K one in RGBA.
inline constexpr int kMaxMessageBytes = 64 << 20;

}  // namespace ventral
