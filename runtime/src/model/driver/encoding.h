#pragma once

// The bytes in which runs travel between processes and rest in a journal; see docs/formats.md.
// A word has eight bytes, least significant first. A text is its length, then its bytes.

#include <bit>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace csim::model {

inline constexpr size_t kWordSize = 8;

class MalformedData : public std::runtime_error {
 public:
  MalformedData() : std::runtime_error("a run's data is damaged") {}
};

class Encoder {
 public:
  void word(uint64_t value) {
    for (size_t i = 0; i < kWordSize; ++i) bytes_ += static_cast<char>(value >> (8 * i));
  }
  void real(double value) { word(std::bit_cast<uint64_t>(value)); }
  void text(std::string_view value) {
    word(value.size());
    bytes_ += value;
  }

  std::string take() { return std::move(bytes_); }

 private:
  std::string bytes_;
};

// Trusts nothing: every length is held against the bytes that are left. Throws MalformedData.
class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  uint64_t word() {
    const std::string_view bytes = take(kWordSize);
    uint64_t value = 0;
    for (size_t i = 0; i < kWordSize; ++i) {
      value |= uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
    }
    return value;
  }
  double real() { return std::bit_cast<double>(word()); }
  std::string text() { return std::string(take(word())); }

  void expect_end() const {
    if (!rest_.empty()) throw MalformedData();
  }

 private:
  std::string_view take(uint64_t size) {
    if (size > rest_.size()) throw MalformedData();
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }

  std::string_view rest_;
};

}  // namespace csim::model
