#pragma once

// Learns which files and folders a run reads, by standing in for the C library's functions that
// open them. ReadColumn, std::ifstream and other libraries go through these too. The journal needs
// to know, and no output may replace such a file.

#include <cstdint>
#include <map>
#include <string>

#include "system/files.h"

namespace csim::model {

// From each path to the digest of the file when it was first opened. A path is as the model gave
// it, unless it is relative to another folder than the one in which the run began.
using FilesRead = std::map<std::string, uint64_t>;

inline constexpr uint64_t kMissingFile = 0;
// Of a pipe or device, whose contents cannot be read twice, and wherever no digest was asked for.
inline constexpr uint64_t kUnknownContents = 1;

inline constexpr const char* kOwnExecutable = "/proc/self/exe";

// Of a folder, it is that of the names in it.
uint64_t digest_of_file(const std::string& path);

// Each path is also written to `log`, if there is one, with a NUL behind it. That outlasts a crash.
void watch_files_read(bool with_digests, Descriptor log);
FilesRead stop_watching_files_read();

}  // namespace csim::model
