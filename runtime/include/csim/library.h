#pragma once

// What NAME::run, as written by `csimc --library`, is made of. A host has no need to call it.

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>
#include <vector>

#include "csim/owned.h"
#include "csim/results.h"

namespace csim {

struct LibraryRun {
  // The value of one parameter, in the member that suits its type.
  struct Value {
    std::size_t parameter = 0;  // counted from 0, in the model's order
    double real = 0;
    long integer = 0;
    std::string text{};
  };

  std::uint64_t seed = 1;
  int replication = 1;
  std::vector<Value> values{};  // the other parameters keep their defaults

  template <class T>
  void set(std::size_t parameter, const T& given) {
    Value& value = values.emplace_back(Value{parameter});
    if constexpr (std::is_floating_point_v<T>) {
      value.real = given;
    } else if constexpr (std::is_integral_v<T>) {
      value.integer = given;
    } else {
      value.text = given;
    }
  }
};

class LoadedCopy;

// A model's shared object, and the loaded copies of it that no call is using.
class LibraryModel {
 public:
  static constexpr std::size_t kMostIdleCopies = 64;

  constexpr LibraryModel(const char* image_begin, const char* image_end)
      : image_begin_(image_begin), image_end_(image_end) {}
  LibraryModel(const LibraryModel&) = delete;
  LibraryModel& operator=(const LibraryModel&) = delete;
  ~LibraryModel();

  // Any number of threads may call this at once.
  Results run(const LibraryRun& request);

 private:
  Owned<LoadedCopy> take_idle();
  void keep_idle(Owned<LoadedCopy>& copy);

  const char* image_begin_;
  const char* image_end_;
  std::array<LoadedCopy*, kMostIdleCopies> idle_{};
  std::size_t idle_count_ = 0;
};

}  // namespace csim
