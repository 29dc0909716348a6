#include "csim/process.h"

namespace csim {

std::string Process::process_name() const { return record_header().name(); }

const char* Process::phase_name() const { return AnyPopulation::of(*this).phase_name(state_); }

void Process::add_last_tie(Tie& tie) {
  Tie** link = &ties_;
  while (*link != nullptr) link = &(*link)->next_;
  tie.next_ = nullptr;
  *link = &tie;
}

void Process::end_belongings() {
  while (!mail_.empty()) dispose_job(mail_.take());
  if (inbox_ != nullptr) {
    while (inbox_->length() > 0) dispose_job(inbox_->pop_front());
    inbox_->mark_as_inbox(false);
    dispose_queue(*std::exchange(inbox_, nullptr));
  }
  while (ties_ != nullptr) std::exchange(ties_, ties_->next_)->end(*this);
}

}  // namespace csim
