#include "csim/stream.h"

#include "text/digest.h"

namespace csim {

Stream::Stream(std::string_view key, const Seed& seed) : key_(text::digest_of(key)) {
  reseed(seed);
}

void Stream::reseed(const Seed& seed) {
  std::array<std::uint64_t, 4> words = {key_, seed.seed, seed.replication, seed.salt};
  for (std::size_t step = 1; step <= 3 * words.size(); ++step) {
    words[step % words.size()] ^= SplitMix(words[(step - 1) % words.size()])() + step;
  }
  Generator::operator=(Generator(words[0], words[1], words[2] >> 1 | 1));
  ahead_ = from_bits::exponential(bits());
  next_gamma_.draw(*this);
}

std::uint64_t Stream::below_at_edge(std::uint64_t count, std::uint64_t drawn) noexcept {
  if (count == 0) return drawn;
  const std::uint64_t surplus = -count % count;
  SplitMix spare(drawn);
  while (drawn * count < surplus) drawn = spare();
  return static_cast<std::uint64_t>(WideWord{drawn} * count >> 64);
}

}  // namespace csim
