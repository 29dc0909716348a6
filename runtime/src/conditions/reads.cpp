#include "csim/reads.h"

#include <utility>

namespace csim {

void Watched::tell_readers() {
  is_read_ = false;
  reads_.stale |= std::exchange(others_, 0);
  if (reader_.alive()) reads_.touch(reader_);
  reader_ = nullptr;
}

}  // namespace csim
