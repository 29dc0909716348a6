#pragma once

// Finished runs on disk; docs/formats.md has the layout.
//
// Each program appends to a file of its own and reads everyone's, so machines share a folder
// without locks. An entry counts only if it is whole and its checksum holds. Anything else, such as
// what `kill -9` cut off, merely means that the run is made again.

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/driver/outcome.h"
#include "system/files.h"

namespace csim::model {

class Journal {
 public:
  // Creates the folder if need be, and indexes what it holds now.
  Journal(std::string folder, ParameterTable parameters);

  // The encoded outcome of the run with this key, if the files that it read are still the same.
  std::optional<std::string> find(uint64_t key);
  void add(uint64_t key, std::string_view encoded_outcome);
  // Makes sure that what was added has reached the disk.
  void finish() const;

  // About files that could not be used.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  struct Entry {
    size_t file;
    uint64_t offset;
    uint64_t size;
    uint64_t checksum;
  };

  void index_file(const std::string& path);
  std::optional<std::string> load(uint64_t key, const Entry& entry);
  bool unchanged(const FilesRead& files);

  std::string folder_;
  ParameterTable parameters_;
  std::vector<std::string> paths_;
  std::unordered_multimap<uint64_t, Entry> entries_;
  std::vector<std::string> warnings_;
  FilesRead current_digests_;
  Descriptor own_file_;
  std::string own_path_;
};

}  // namespace csim::model
