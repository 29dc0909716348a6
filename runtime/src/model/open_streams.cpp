#include "csim/lang/open_streams.h"

namespace csim::lang {

struct OpenStreams {
  ~OpenStreams() {
    while (!all.empty()) {
      OpenStream& stream = all.pop_front();
      stream.next_link = stream.previous_link = &stream;
      stream.flush_(stream.variable_);
    }
  }

  List<OpenStream> all;
};

void OpenStream::enlist(void (*flush)(void*)) {
  static OpenStreams streams;
  flush_ = flush;
  streams.all.push_back(*this);
}

}  // namespace csim::lang
