#pragma once

#include <cstdint>
#include <string_view>

namespace csim::text {

inline constexpr std::uint64_t kEmptyDigest = 0xcbf29ce484222325;

// 64-bit FNV-1a, which unlike std::hash is the same everywhere: streams and journals rest on it.
// Pass an earlier digest to continue it.
inline std::uint64_t digest_of(std::string_view bytes, std::uint64_t digest = kEmptyDigest) {
  for (const unsigned char byte : bytes) digest = (digest ^ byte) * 0x100000001b3;
  return digest;
}

}  // namespace csim::text
