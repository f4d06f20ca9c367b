// Operations on bytes that Highway 1.0 lacks. Included once for each of its targets.
#if defined(VENTRAL_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef VENTRAL_BYTES_INL_H
#undef VENTRAL_BYTES_INL_H
#else
#define VENTRAL_BYTES_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "core/cortex/kernels/dot_product.h"

HWY_BEFORE_NAMESPACE();
namespace ventral::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<int32_t, 16>;
using Ints = hn::Vec<IntTag>;

// Four bytes, in every lane.
HWY_INLINE Ints Broadcast(const uint8_t* bytes) {
  int32_t four = 0;
  std::memcpy(&four, bytes, sizeof(four));
  return hn::Set(IntTag(), four);
}

// Arm multiplies only bytes of one sign, so there an input that may pass 127 is lowered by this.
// The caller makes up for it, with the sum of the weights.
inline constexpr int kInputShift = HWY_ARCH_ARM_A64 ? 128 : 0;

HWY_INLINE Ints BroadcastInputs(const uint8_t* bytes) {
  if (kInputShift == 0) return Broadcast(bytes);
  return hn::Xor(Broadcast(bytes), hn::Set(IntTag(), static_cast<int32_t>(0x80808080)));
}

// Add() adds to each lane the dot product of its four bytes in `a`, which are below 128 or from
// BroadcastInputs, and its four signed ones in `b`.
#if HWY_ARCH_X86 && HWY_TARGET > HWY_AVX3_DL && HWY_TARGET <= HWY_SSSE3
// Here that takes two multiplications: into the 16-bit halves of a lane, and to widen those. A
// kernel saves most of the second kind by adding up halves first, which wrap around.
struct Dot {
  static constexpr bool kHasHalves = true;

  static HWY_INLINE Ints AddToHalves(Ints halves, Ints a, Ints b) {
#if HWY_TARGET == HWY_AVX3
    halves.raw = _mm512_add_epi16(halves.raw, _mm512_maddubs_epi16(a.raw, b.raw));
#elif HWY_TARGET == HWY_AVX2
    halves.raw = _mm256_add_epi16(halves.raw, _mm256_maddubs_epi16(a.raw, b.raw));
#else
    halves.raw = _mm_add_epi16(halves.raw, _mm_maddubs_epi16(a.raw, b.raw));
#endif
    asm("" : "+v"(halves.raw));  // Or GCC multiplies all first, and runs out of registers.
    return halves;
  }

  static HWY_INLINE Ints Widen(Ints halves) {
#if HWY_TARGET == HWY_AVX3
    return Ints{_mm512_madd_epi16(halves.raw, _mm512_set1_epi16(1))};
#elif HWY_TARGET == HWY_AVX2
    return Ints{_mm256_madd_epi16(halves.raw, _mm256_set1_epi16(1))};
#else
    return Ints{_mm_madd_epi16(halves.raw, _mm_set1_epi16(1))};
#endif
  }

  static HWY_INLINE Ints Add(Ints sum, Ints a, Ints b) {
    return sum + Widen(AddToHalves(hn::Zero(IntTag()), a, b));
  }
};
#else
struct Dot {
  static constexpr bool kHasHalves = false;

  static HWY_INLINE Ints Add(Ints sum, Ints a, Ints b) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
    // Highway checks for AVX-512 VNNI at run time but does not enable its intrinsics.
    asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(a.raw), "v"(b.raw));
    return sum;
#elif HWY_ARCH_ARM_A64
    const int8x16_t x = vreinterpretq_s8_s32(a.raw);
    const int8x16_t w = vreinterpretq_s8_s32(b.raw);
    const int16x8_t pairs =
        vpaddq_s16(vmull_s8(vget_low_s8(x), vget_low_s8(w)), vmull_high_s8(x, w));
    return Ints(vpadalq_s16(sum.raw, pairs));
#else
    for (int shift = 24; shift >= 0; shift -= 8) {
      const Ints byte = hn::And(hn::ShiftRightSame(a, 24 - shift), hn::Set(IntTag(), 0xFF));
      sum = hn::Add(sum, hn::Mul(byte, hn::ShiftRight<24>(hn::ShiftLeftSame(b, shift))));
    }
    return sum;
#endif
  }
};
#endif

#if HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
struct OptionalDot {
  static constexpr bool kHasHalves = false;

  static HWY_INLINE Ints Add(Ints sum, Ints a, Ints b) {
#if HWY_ARCH_ARM_A64 && defined(__ARM_FEATURE_DOTPROD)
    sum.raw = vdotq_s32(sum.raw, vreinterpretq_s8_s32(a.raw), vreinterpretq_s8_s32(b.raw));
#elif HWY_ARCH_ARM_A64
    asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sum.raw)
        : "w"(a.raw), "w"(b.raw));
#else
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum.raw) : "x"(a.raw), "x"(b.raw));
#endif
    return sum;
  }
};
#endif

// Calls kernel(dot) with the fastest of those that this processor has.
template <typename Kernel>
HWY_INLINE void WithBestDot(const Kernel& kernel) {
#if HWY_TARGET == HWY_AVX2 || HWY_ARCH_ARM_A64
  if (UsesOptionalDotProduct()) return kernel(OptionalDot());
#endif
  kernel(Dot());
}

// Rounds to even, and clamps to 0..255.
template <typename Tag>
HWY_INLINE void StoreBytes(Tag d, hn::Vec<Tag> values, uint8_t* bytes) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if constexpr (hn::MaxLanes(Tag()) == 16) {
    const auto whole = hn::NearestInt(hn::Max(values, hn::Zero(d)));
    return _mm512_mask_cvtusepi32_storeu_epi8(bytes, 0xFFFF, whole.raw);
  }
#endif
  // Adding 2^23 leaves the rounded value in the low bits. TruncateTo is wrong in Highway 1.0.3.
  const auto low = hn::Add(hn::Clamp(values, hn::Zero(d), hn::Set(d, 255)), hn::Set(d, 0x1p23F));
  const hn::RebindToUnsigned<Tag> du;
  hn::StoreU(hn::U8FromU32(hn::And(hn::BitCast(du, low), hn::Set(du, 0xFF))),
             hn::Rebind<uint8_t, Tag>(), bytes);
}

}  // namespace ventral::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
