#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "diagram/diagram.h"

namespace csimc::diagram {
namespace {

constexpr std::string_view kSignature = "TSIM0001";
constexpr std::uint32_t kConnectionKind = 4;

using Kind = Block::Kind;

// Throws a Fault.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : bytes_(bytes) {}

  Diagram read() && {
    if (!kSignature.starts_with(bytes_.substr(0, kSignature.size()))) {
      refuse(fmt::format("a Tiny Simulator diagram begins with {}, and this does not", kSignature));
    }
    take(kSignature.size(), "its signature");
    while (const std::uint32_t kind = number(2, "the list of blocks")) read_block(kind);
    if (diagram_.blocks.empty()) refuse("the diagram has no blocks");
    while (const std::uint32_t kind = number(2, "the list of connections")) read_connection(kind);
    if (next_ < bytes_.size()) throw Fault{next_, "the file goes on behind the diagram's end"};
    for (const auto& [block, ways_out] : ways_out_) {
      if (ways_out.have_weight) continue;
      throw Fault{ways_out.first_weight,
                  fmt::format("all connections from block {} have the weight 0", block + 1)};
    }
    return std::move(diagram_);
  }

 private:
  struct WaysOut {
    std::size_t first_weight;  // an offset
    bool have_weight;
  };

  // At the field that was read last.
  [[noreturn]] void refuse(std::string message) const { throw Fault{field_, std::move(message)}; }

  std::string_view take(std::size_t size, std::string_view within) {
    field_ = next_;
    if (size > bytes_.size() - next_) {
      refuse(fmt::format("the file is cut off in {}, after {} bytes", within, bytes_.size()));
    }
    next_ += size;
    return bytes_.substr(field_, size);
  }

  std::uint32_t number(std::size_t size, std::string_view within) {
    std::uint32_t value = 0;
    int shift = 0;
    for (const char byte : take(size, within)) {
      value |= static_cast<std::uint32_t>(static_cast<unsigned char>(byte)) << shift;
      shift += 8;
    }
    return value;
  }

  std::string title(const std::string& of) {
    const std::uint32_t size = number(4, of);
    if (size > kMaxTitleSize) {
      refuse(fmt::format("the title of {} has {} bytes, more than {}", of, size, kMaxTitleSize));
    }
    const std::string_view text = take(size, "the title of " + of);
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
      throw Fault{field_ + zero, fmt::format("the title of {} holds a zero byte", of)};
    }
    return std::string(text);
  }

  void read_block(std::uint32_t code) {
    const std::string name = fmt::format("block {}", diagram_.blocks.size() + 1);
    const auto kind = static_cast<Kind>(code);
    if (kind_name(kind) == nullptr) {
      refuse(fmt::format("{} is of kind {}, but the kinds are 3, 5, 6 and 7", name, code));
    }
    if (diagram_.blocks.size() == kMaxBlocks) {
      refuse(fmt::format("the diagram has more than {} blocks", kMaxBlocks));
    }
    Block& block = diagram_.blocks.emplace_back(
        Block{kind, static_cast<std::int32_t>(number(4, name)),
              static_cast<std::int32_t>(number(4, name)), title(name)});
    if (kind == Kind::kTerminate) return;
    block.duration = number(4, name);
    if (kind == Kind::kGenerate && block.duration == 0) {
      refuse(name + " generates without end, since its duration is 0");
    }
    block.range = number(4, name);
    if (block.range > block.duration) {
      refuse(fmt::format("{} could take a negative time: its range {} exceeds its duration {}",
                         name, block.range, block.duration));
    }
  }

  std::size_t end_of(const std::string& connection, const char* verb, Kind forbidden) {
    const std::uint32_t block = number(4, connection);
    if (block < 1 || block > diagram_.blocks.size()) {
      refuse(fmt::format("{} {} block {}, but the blocks count from 1 to {}", connection, verb,
                         block, diagram_.blocks.size()));
    }
    if (diagram_.blocks[block - 1].kind == forbidden) {
      refuse(fmt::format("{} {} block {}, which is a {} block", connection, verb, block,
                         kind_name(forbidden)));
    }
    return block - 1;
  }

  void read_connection(std::uint32_t code) {
    const std::string name = fmt::format("connection {}", diagram_.connections.size() + 1);
    if (code != kConnectionKind) {
      refuse(fmt::format("{} is of kind {}, not {}", name, code, kConnectionKind));
    }
    if (diagram_.connections.size() == kMaxConnections) {
      refuse(fmt::format("the diagram has more than {} connections", kMaxConnections));
    }
    take(8, name);  // a connection's own place and title are not shown
    title(name);
    const std::size_t weight_offset = next_;
    const Connection& connection = diagram_.connections.emplace_back(
        Connection{number(4, name), end_of(name, "leaves", Kind::kTerminate),
                   end_of(name, "enters", Kind::kGenerate)});
    WaysOut& ways_out =
        ways_out_.try_emplace(connection.source, WaysOut{weight_offset, false}).first->second;
    ways_out.have_weight |= connection.billionths > 0;
  }

  std::string_view bytes_;
  std::size_t field_ = 0;
  std::size_t next_ = 0;
  Diagram diagram_;
  std::map<std::size_t, WaysOut> ways_out_;  // by block
};

}  // namespace

const char* kind_name(Kind kind) {
  switch (kind) {
    case Kind::kTerminate:
      return "Terminate";
    case Kind::kGenerate:
      return "Generate";
    case Kind::kAdvance:
      return "Advance";
    case Kind::kQueue:
      return "Queue";
  }
  return nullptr;
}

std::variant<Diagram, Fault> read(std::string_view bytes) {
  try {
    return Reader(bytes).read();
  } catch (const Fault& fault) {
    return fault;
  }
}

}  // namespace csimc::diagram
