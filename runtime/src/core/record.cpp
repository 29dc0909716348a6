#include "csim/record.h"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace csim {
namespace {

constexpr std::size_t kPageBytes = 4096;
constexpr std::size_t kLargestBlockBytes = std::size_t{16} << 20U;
// A pool formats at most this much at a time, so that unused records cost no memory traffic.
constexpr std::size_t kBatchBytes = 2 * kPageBytes;
constexpr std::size_t kFirstBatchRecords = 8;

std::size_t round_up(std::size_t bytes, std::size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

// Huge pages would save a tenth of a large model's time, but some virtual machines take five times
// as long to hand them out.
std::byte* allocate(std::size_t bytes) {
  void* const memory = std::aligned_alloc(kPageBytes, bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return static_cast<std::byte*>(memory);
}

}  // namespace

Pool::Pool(Simulation& simulation, const char* noun, const void* type_tag, std::size_t size,
           std::size_t alignment, Destructor destructor)
    : destructor_(destructor),
      simulation_(simulation),
      noun_(noun),
      type_tag_(type_tag),
      lead_(round_up(sizeof(RecordHeader), alignment)),
      stride_(round_up(lead_ + std::max(size, sizeof(Vacancy)),
                       std::max(alignment, alignof(RecordHeader)))) {}

Pool::~Pool() {
  for (const Block& block : blocks_) std::free(block.memory);
}

std::string Pool::name_of(std::uint64_t serial) const {
  return std::string(noun_) + '#' + std::to_string(serial);
}

std::string RecordHeader::name() const { return pool->name_of(serial); }

RecordHeader* Pool::header_at(const Block& block, std::size_t index) const {
  return reinterpret_cast<RecordHeader*>(block.memory + index * stride_ + lead_) - 1;
}

std::vector<Pooled*> Pool::living() const {
  std::vector<Pooled*> records;
  for (const Block& block : blocks_) {
    for (std::size_t index = 0; index < block.used; ++index) {
      RecordHeader* const header = header_at(block, index);
      if (header->serial != 0) records.push_back(reinterpret_cast<Pooled*>(header + 1));
    }
  }
  return records;
}

void Pool::destruct_and_recycle(Pooled& record) noexcept {
  RecordHeader& header = record.record_header();
  destructor_(record);
  recycle(header);
}

void Pool::grow() {
  if (blocks_.empty() || (blocks_.back().used + 1) * stride_ > blocks_.back().bytes) {
    const std::size_t wanted = blocks_.empty() ? kBatchBytes : 4 * blocks_.back().bytes;
    const std::size_t bytes =
        std::max(std::min(wanted, kLargestBlockBytes), round_up(stride_, kPageBytes));
    blocks_.reserve(blocks_.size() + 1);
    blocks_.push_back({allocate(bytes), bytes, 0});
  }
  Block& block = blocks_.back();
  const std::size_t first = block.used;
  const std::size_t batch = std::min(kBatchBytes / stride_, kFirstBatchRecords + first);
  block.used = std::min(block.bytes / stride_, first + 1 + batch);
  // Backwards, so that records are handed out in the order of their addresses.
  for (std::size_t index = block.used; index-- > first;) {
    recycle(*new (header_at(block, index)) RecordHeader{0, this});
  }
}

void AnyRef::fail_dead(const Pooled* record, std::uint64_t serial) {
  if (record == nullptr) fail("null-reference", "a Null reference is used");
  const Pool& pool = *record->record_header().pool;
  fail("ended-reference", pool.name_of(serial) + " is used after it has " + pool.ending());
}

void AnyRef::fail_type(const Pooled* record, std::uint64_t serial) {
  fail("wrong-type", "a reference to " + record->record_header().pool->name_of(serial) +
                         " is narrowed to another type");
}

std::strong_ordering AnyRef::compare_types(const Pooled& a, const Pooled& b) {
  const Pool* const first = a.record_header().pool;
  const Pool* const second = b.record_header().pool;
  const std::strong_ordering by_name = std::string_view(first->noun()) <=> second->noun();
  return std::is_neq(by_name) ? by_name : std::compare_three_way()(first, second);
}

}  // namespace csim
