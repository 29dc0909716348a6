#include "model/driver/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <tuple>

#include "model/driver/encoding.h"
#include "text/digest.h"

namespace csim::model {
namespace {

constexpr std::string_view kSignature = "csim journal 1\n";
constexpr const char* kSuffix = ".journal";
constexpr size_t kEntryHeaderSize = 3 * kWordSize;  // key, checksum, size

// A named pipe in the folder must not make us wait.
Descriptor open_for_reading(const std::string& path) {
  return open_file(path, O_RDONLY | O_NONBLOCK);
}

}  // namespace

Journal::Journal(std::string folder, ParameterTable parameters)
    : folder_(std::move(folder)), parameters_(parameters) {
  create_directories(folder_);
  check_writable(folder_);
  for (const std::string& name : list_directory(folder_)) {
    if (!name.ends_with(kSuffix)) continue;
    const std::string path = folder_ + "/" + name;
    try {
      index_file(path);
    } catch (const std::system_error& error) {
      warnings_.push_back("skipping " + path + ": " + error.code().message());
    }
  }
}

void Journal::index_file(const std::string& path) {
  const Descriptor file = open_for_reading(path);
  const uint64_t end = file_size(file);
  if (!kSignature.starts_with(read_at(file, 0, kSignature.size()))) {
    warnings_.push_back("skipping " + path + ": it is not a journal of format 1");
    return;
  }
  paths_.push_back(path);
  for (uint64_t offset = kSignature.size(); offset + kEntryHeaderSize <= end;) {
    const std::string header = read_at(file, offset, kEntryHeaderSize);
    if (header.size() < kEntryHeaderSize) return;
    offset += kEntryHeaderSize;
    Decoder in(header);
    const uint64_t key = in.word();
    const uint64_t checksum = in.word();
    const uint64_t size = in.word();
    if (size == 0 || size > end - offset) return;
    entries_.emplace(key, Entry{paths_.size() - 1, offset, size, checksum});
    offset += size;
  }
}

std::optional<std::string> Journal::load(uint64_t key, const Entry& entry) {
  try {
    std::string bytes = read_at(open_for_reading(paths_[entry.file]), entry.offset, entry.size);
    if (text::digest_of(bytes, key) != entry.checksum) return std::nullopt;
    const std::optional<Products> products = decode_outcome(bytes, parameters_).products;
    if (!products || !unchanged(products->files_read)) return std::nullopt;
    return bytes;
  } catch (const std::runtime_error&) {  // malformed, or gone since it was indexed
    return std::nullopt;
  }
}

bool Journal::unchanged(const FilesRead& files) {
  return std::ranges::all_of(files, [&](const FilesRead::value_type& file) {
    const auto [current, is_new] = current_digests_.try_emplace(file.first);
    if (is_new) current->second = digest_of_file(file.first);
    return file.second != kUnknownContents && file.second == current->second;
  });
}

std::optional<std::string> Journal::find(uint64_t key) {
  const auto [first, last] = entries_.equal_range(key);
  for (auto entry = first; entry != last; ++entry) {
    if (std::optional<std::string> outcome = load(key, entry->second)) return outcome;
  }
  return std::nullopt;
}

void Journal::add(uint64_t key, std::string_view encoded_outcome) {
  if (!own_file_) {
    std::tie(own_file_, own_path_) = create_unique_file(folder_ + "/runs-", kSuffix);
    write_all(own_file_, kSignature, own_path_);
  }
  Encoder entry;
  entry.word(key);
  entry.word(text::digest_of(encoded_outcome, key));
  entry.text(encoded_outcome);
  write_all(own_file_, entry.take(), own_path_);
}

void Journal::finish() const {
  if (own_file_ && fsync(own_file_.get()) != 0) throw_system_error("cannot write " + own_path_);
}

}  // namespace csim::model
