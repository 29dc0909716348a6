#include "csim/stream.h"

#include "text/digest.h"

namespace csim {

Stream::Stream(std::string_view key, const Seed& seed)
    : Generator(State{}), key_(text::digest_of(key)) {
  reseed(seed);
}

void Stream::reseed(const Seed& seed) {
  // Each step can be undone, so different inputs give different states.
  State state = {key_, seed.seed, seed.replication, seed.salt};
  for (std::size_t step = 1; step <= 3 * state.size(); ++step) {
    state[step % state.size()] ^= SplitMix(state[(step - 1) % state.size()])() + step;
  }
  Generator::operator=(Generator(state));
  ahead_ = from_bits::exponential(bits());
}

std::uint64_t Stream::below_at_edge(std::uint64_t count, std::uint64_t drawn) noexcept {
  if (count == 0) return drawn;
  const std::uint64_t surplus = -count % count;
  SplitMix spare(drawn);
  while (drawn * count < surplus) drawn = spare();
  return static_cast<std::uint64_t>(Wide{drawn} * count >> 64);
}

}  // namespace csim
