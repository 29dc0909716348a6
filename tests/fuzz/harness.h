#pragma once

#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

// Each harness defines this. Only a refusal that the reader documents may be caught.
void fuzz(std::string_view bytes);

// NOLINTNEXTLINE(readability-identifier-naming,misc-definitions-in-headers): libFuzzer's entry
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}

inline void expect(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "does not hold: %s\n", claim);
  std::abort();
}

// For readers that want a file. It is the only one in a folder of this process's own.
inline std::filesystem::path save(std::string_view bytes, const char* name) {
  const std::filesystem::path folder = "scratch-" + std::to_string(getpid());
  std::filesystem::create_directory(folder);
  std::filesystem::remove(folder / name);  // overwriting would make ext4 wait for the disk
  std::ofstream(folder / name, std::ios::binary) << bytes;
  return folder / name;
}
