#pragma once

// Files, by descriptor. Failures throw std::system_error.
//
// A model's global variable has its plain name as its linker symbol, so `bool open` or
// `ResourceType fork[5]` takes the place of the C library's function in the whole executable.
// Code that is linked to a model therefore calls no function with an everyday name.

#include <dirent.h>
#include <sys/stat.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace csim {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// `action` reads "cannot write runs.csv"; errno supplies the cause.
[[noreturn]] void throw_system_error(const std::string& action);

// As openat and opendir, which a model's executable replaces to learn what the model reads.
int open_at(int folder, const char* path, int flags, mode_t mode);
DIR* open_directory(const char* path);

Descriptor open_file(const std::string& path, int flags);
// Creates `prefix` + six random characters + `suffix`, with the permissions of any new file.
std::pair<Descriptor, std::string> create_unique_file(const std::string& prefix,
                                                      const std::string& suffix);
Descriptor create_memory_file();
void create_directories(const std::string& path);
// Sorted, without "." and "..".
std::vector<std::string> list_directory(const std::string& path);
// Absolute, and with links followed. Empty if there is no such file.
std::string real_path(const std::string& path);
void check_writable(const std::string& path);
bool is_same_regular_file(const struct stat& one, const struct stat& other);
bool is_same_regular_file(const std::string& first, const std::string& second);

uint64_t file_size(const Descriptor& file);
// Fewer than `size` bytes only at the end of the file.
std::string read_at(const Descriptor& file, uint64_t offset, size_t size);
// `name` is for the message.
void write_all(const Descriptor& file, std::string_view bytes, const std::string& name);

}  // namespace csim
