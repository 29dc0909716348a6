#include "model/driver/worker_pool.h"

#include <poll.h>

#include <csignal>

namespace csim::model {

WorkerPool::WorkerPool() : signals_(watch_signals({SIGINT, SIGTERM})) {
  set_signal_action(SIGCHLD, SIG_DFL);  // if it were ignored, no child could be waited for
}

std::optional<Channel> WorkerPool::fork_workers(int count) {
  for (int i = 0; i < count; ++i) {
    auto [near_end, far_end] = create_socket_pair();
    const pid_t child = fork_process();
    if (child == 0) {
      workers_.clear();
      children_.clear();
      return Channel(std::move(far_end));
    }
    children_.push_back(child);
    add_worker(std::move(near_end));
  }
  return std::nullopt;
}

void WorkerPool::add_worker(Descriptor socket) {
  idle_.push_back(workers_.size());
  workers_.push_back({Channel(std::move(socket)), std::nullopt});
}

void WorkerPool::start(RunId run, const Task& task) {
  Worker& worker = workers_[idle_.back()];
  idle_.pop_back();
  worker.run = run;
  worker.channel->post(encode(task));  // if it has gone, collect() finds out
}

std::vector<Answer> WorkerPool::collect(std::chrono::milliseconds patience) {
  std::vector<pollfd> events;
  events.reserve(workers_.size() + 1);
  for (const Worker& worker : workers_) {
    events.push_back({worker.channel ? worker.channel->descriptor() : -1, POLLIN, 0});
  }
  events.push_back({signals_.get(), POLLIN, 0});
  const timespec limit{patience.count() / 1000, patience.count() % 1000 * 1'000'000};
  ppoll(events.data(), events.size(), &limit, nullptr);

  std::vector<Answer> answers;
  // Ctrl-C reaches the runs too. Their deaths are no failures, so the signal comes first.
  stop_signal_ = take_signal(signals_);
  if (stop_signal_ != 0) return answers;
  for (size_t index = 0; index < workers_.size(); ++index) {
    if (events[index].revents != 0) hear(index, answers);
  }
  return answers;
}

void WorkerPool::hear(size_t index, std::vector<Answer>& answers) {
  Worker& worker = workers_[index];
  if (!worker.channel->receive()) {
    worker.channel.reset();
    std::erase(idle_, index);
    ++lost_;
    if (worker.run) {
      answers.push_back({*worker.run, encode_failure("run-lost", "the run's worker has died")});
    }
  } else if (std::optional<std::string> outcome = worker.channel->take_message()) {
    answers.push_back({std::exchange(worker.run, std::nullopt).value(), std::move(*outcome)});
    idle_.push_back(index);
  }
}

void WorkerPool::dismiss() {
  workers_.clear();
  idle_.clear();
  for (const pid_t child : std::exchange(children_, {})) wait_for_process(child);
}

}  // namespace csim::model
