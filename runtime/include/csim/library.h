#pragma once

// What NAME::run, as written by `csimc --library`, is made of. A host has no need to call it.

#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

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

  // Runs a private copy of `image`, the model's shared object.
  Results run(std::span<const char> image) const;
};

}  // namespace csim
