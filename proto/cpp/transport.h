#pragma once

namespace ventral {

inline constexpr const char* kDefaultAddress = "127.0.0.1:50051";

// In bytes. gRPC's default of 4 MiB is less than a raw 1080p frame; this holds a 4K one in RGBA.
inline constexpr int kMaxMessageBytes = 64 << 20;

// Either end pings a silent peer this often, and gives up after as long again, so that a stream
// does not outlive a pulled cable.
inline constexpr int kKeepaliveMs = 10'000;

}  // namespace ventral
