#pragma once

// Learns which files a run reads, by standing in for the C library's fopen and freopen.
// ReadColumn and std::ifstream go through these too. The journal needs to know, and no output may
// replace such a file.

#include <cstdint>
#include <map>
#include <string>

namespace csim::model {

// From each path, as the model gave it, to the digest of the file when it was first opened.
using FilesRead = std::map<std::string, uint64_t>;

inline constexpr uint64_t kMissingFile = 0;
// Of a pipe or device, whose contents cannot be read twice, and wherever no digest was asked for.
inline constexpr uint64_t kUnknownContents = 1;

inline constexpr const char* kOwnExecutable = "/proc/self/exe";

uint64_t digest_of_file(const std::string& path);

void watch_files_read(bool with_digests);
FilesRead stop_watching_files_read();

}  // namespace csim::model
