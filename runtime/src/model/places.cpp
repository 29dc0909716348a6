// The seed of the running model, and all that follows from it.
//
// The C library's generators are defined anew here, on its reentrant functions. A call of srand
// thus reaches the places however it is spelt, and a model that runs inside a host program shares
// no generator with the host or with other threads. All state here is constant-initialised.
#include <array>
#include <cstdlib>

#include "csim/lang/variates.h"

namespace csim::lang {
namespace {

constinit Seed current_seed;
constinit Place* first_place = nullptr;

struct LibraryGenerators {
  bool is_seeded;
  random_data additive;
  std::array<std::int32_t, 32> additive_table;  // the size that random() has by default
  drand48_data congruential;
};
constinit LibraryGenerators generators{};

// Seeded on first use, since most models never call them.
LibraryGenerators& library() {
  if (generators.is_seeded) return generators;
  generators = {};
  Stream source("the C library", current_seed);
  initstate_r(static_cast<unsigned>(source.bits()),
              reinterpret_cast<char*>(generators.additive_table.data()),
              sizeof generators.additive_table, &generators.additive);
  std::array<unsigned short, 3> start{};
  for (unsigned short& part : start) part = static_cast<unsigned short>(source.bits());
  seed48_r(start.data(), &generators.congruential);
  generators.is_seeded = true;
  return generators;
}

void set_salt(std::uint64_t salt) {
  Place::reseed_all({current_seed.seed, current_seed.replication, salt});
}

template <class Value, class State>
Value draw(int (*function)(State*, Value*), State& state) {
  Value value{};
  function(&state, &value);
  return value;
}

}  // namespace

Place::Place(std::string_view key) : Stream(key, current_seed), next_(first_place) {
  first_place = this;
}

void Place::reseed_all(const Seed& seed) {
  current_seed = seed;
  for (Place* place = first_place; place != nullptr; place = place->next_) place->reseed(seed);
  generators.is_seeded = false;
}

// Weak, so that a model may bring its own.
extern "C" {
[[gnu::weak]] void srand(unsigned salt) noexcept { set_salt(salt); }
[[gnu::weak]] void srandom(unsigned salt) noexcept { set_salt(salt); }
[[gnu::weak]] void srand48(long salt) noexcept { set_salt(static_cast<std::uint64_t>(salt)); }
[[gnu::weak]] int rand() noexcept { return draw(random_r, library().additive); }
[[gnu::weak]] long random() noexcept { return draw(random_r, library().additive); }
[[gnu::weak]] double drand48() noexcept { return draw(drand48_r, library().congruential); }
[[gnu::weak]] long lrand48() noexcept { return draw(lrand48_r, library().congruential); }
[[gnu::weak]] long mrand48() noexcept { return draw(mrand48_r, library().congruential); }
[[gnu::weak]] unsigned short* seed48(unsigned short start[3]) noexcept {
  seed48_r(start, &library().congruential);
  return library().congruential.__old_x;
}
}

}  // namespace csim::lang
