#pragma once

// Block diagrams of Tiny Simulator, and their translation into C-SIM; see docs/diagrams.md.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace csimc::diagram {

inline constexpr std::size_t kMaxBlocks = 1000;
inline constexpr std::size_t kMaxConnections = 10'000;
inline constexpr std::size_t kMaxTitleSize = 200;

struct Block {
  // As in the file.
  enum class Kind { kTerminate = 3, kGenerate = 5, kAdvance = 6, kQueue = 7 };

  Kind kind;
  std::int32_t x;
  std::int32_t y;
  std::string title;  // in Latin-1
  std::uint32_t duration = 0;
  std::uint32_t range = 0;
};

struct Connection {
  std::uint32_t billionths;  // its weight
  std::size_t source;        // indices of blocks
  std::size_t target;
};

struct Diagram {
  std::vector<Block> blocks;
  std::vector<Connection> connections;
};

struct Fault {
  std::size_t offset;  // from 0
  std::string message;
};

// The diagram in a .tsim file, or the first thing that is wrong with it.
std::variant<Diagram, Fault> read(std::string_view bytes);

// A model on the block library. `diagram` comes from read().
std::string to_model(const Diagram& diagram);

// Null if there is no such kind.
const char* kind_name(Block::Kind kind);

}  // namespace csimc::diagram
