// mpirun csim-mpi ./model OPTIONS
//
// The model's executable is its own coordinator and its own worker, and the two talk over sockets.
// This program only lengthens those sockets across machines, and knows nothing of what they carry.
// Rank 0 starts the coordinator with a socket for each rank. Every rank, 0 included, starts a
// worker when its first bytes arrive. So a wrong command line is reported once.
//
// A message without bytes means that a socket has closed. Each side of a connection sends exactly
// one, so that nothing is in flight at the end.
#include <fcntl.h>
#include <mpi.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <string>
#include <tuple>
#include <vector>

#include "model/driver/cluster.h"
#include "model/driver/system.h"

namespace csim::model {
namespace {

enum Tag { kToWorker, kToCoordinator };

// MPI has no descriptor to wait on, so a relay naps between looks, ever longer while nothing moves.
constexpr long kShortestNap = 20'000;  // nanoseconds
constexpr long kLongestNap = 5'000'000;

// mpirun kills what is left once the ranks have gone. So a rank that is told to stop stays, and
// lets the coordinator print and write what is done.
volatile std::sig_atomic_t stop_signal = 0;

void note_stop_signal(int number) { stop_signal = number; }

pid_t start_model(char** command, const char* variable, const std::vector<Descriptor>& sockets) {
  std::string numbers;
  for (const Descriptor& socket : sockets) {
    fcntl(socket.get(), F_SETFD, 0);
    numbers += (numbers.empty() ? "" : " ") + std::to_string(socket.get());
  }
  setenv(variable, numbers.c_str(), 1);
  pid_t process = 0;
  errno = posix_spawnp(&process, command[0], nullptr, nullptr, command, environ);
  if (errno != 0) throw_system_error(std::string("cannot start ") + command[0]);
  unsetenv(variable);
  return process;
}

class Relay {
 public:
  Relay(char** command, int rank, int ranks) : command_(command) {
    ends_.push_back({0, kToCoordinator, {}});
    if (rank != 0) return;
    std::vector<Descriptor> far_ends;
    for (int peer = 0; peer < ranks; ++peer) {
      auto [near_end, far_end] = create_socket_pair();
      ends_.push_back({peer, kToWorker, std::move(near_end)});
      far_ends.push_back(std::move(far_end));
    }
    coordinator_ = start_model(command, kWorkerSocketsVariable, far_ends);
  }

  // Returns the coordinator's exit status on rank 0, and 0 elsewhere.
  int run() {
    long nap = kShortestNap;
    while (!sending_.empty() || !std::ranges::all_of(ends_, &End::is_finished)) {
      if (stop_signal != 0 && coordinator_ != 0) {
        kill_process(coordinator_, stop_signal);
        stop_signal = 0;
      }
      const bool delivered = deliver_messages();
      const bool forwarded = forward_sockets(delivered ? 0 : nap);
      sending_.remove_if(has_left);
      nap = delivered || forwarded ? kShortestNap : std::min(nap + nap / 4, kLongestNap);
    }
    if (worker_ != 0) wait_for_process(worker_);
    if (coordinator_ == 0) return 0;
    const int status = wait_for_process(coordinator_);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  }

 private:
  // This rank's end of a connection: first the worker's, then the coordinator's by rank.
  struct End {
    int peer;
    Tag tag;  // of what it sends
    Descriptor socket;
    bool closed = false;
    bool peer_closed = false;

    bool is_finished() const { return closed && peer_closed; }
  };
  struct Message {
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;
  };

  static bool has_left(Message& message) {
    int done = 0;
    MPI_Test(&message.request, &done, MPI_STATUS_IGNORE);
    return done != 0;
  }

  void post(const End& end, std::string bytes) {
    Message& message = sending_.emplace_back(Message{std::move(bytes)});
    MPI_Isend(message.bytes.data(), static_cast<int>(message.bytes.size()), MPI_BYTE, end.peer,
              end.tag, MPI_COMM_WORLD, &message.request);
  }

  void shut(End& end) {
    end.socket = {};
    if (!std::exchange(end.closed, true)) post(end, "");
  }

  void start_worker(End& end) {
    std::vector<Descriptor> far_end(1);
    std::tie(end.socket, far_end[0]) = create_socket_pair();
    worker_ = start_model(command_, kCoordinatorSocketVariable, far_end);
  }

  bool deliver_messages() {
    for (bool any = false;; any = true) {
      int arrived = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &arrived, &status);
      if (arrived == 0) return any;
      int size = 0;
      MPI_Get_count(&status, MPI_BYTE, &size);
      std::string bytes(size, '\0');
      MPI_Recv(bytes.data(), size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      End& end = ends_[status.MPI_TAG == kToWorker ? 0 : 1 + status.MPI_SOURCE];
      end.peer_closed = bytes.empty();
      if (!end.peer_closed && !end.closed && !end.socket) start_worker(end);
      if (end.peer_closed || end.closed || !send_all(end.socket, bytes)) shut(end);
    }
  }

  bool forward_sockets(long nap) {
    std::vector<pollfd> events;
    events.reserve(ends_.size());
    for (const End& end : ends_) events.push_back({end.socket.get(), POLLIN, 0});
    const timespec limit{0, nap};
    if (ppoll(events.data(), events.size(), &limit, nullptr) <= 0) return false;
    for (size_t i = 0; i < ends_.size(); ++i) {
      if (events[i].revents == 0) continue;
      if (std::string bytes; receive_some(ends_[i].socket, bytes)) {
        post(ends_[i], std::move(bytes));
      } else {
        shut(ends_[i]);
      }
    }
    return true;
  }

  char** command_;
  std::vector<End> ends_;
  std::list<Message> sending_;
  pid_t coordinator_ = 0;
  pid_t worker_ = 0;
};

}  // namespace
}  // namespace csim::model

int main(int argc, char** argv) {
  if (argc < 2 || argv[1][0] == '-') {
    const bool asked = argc == 2 && std::string_view(argv[1]) == "--help";
    std::fputs(
        "Usage: mpirun csim-mpi ./model [OPTIONS]\n"
        "Spreads the runs of a C-SIM model's experiment over the ranks, one at a time on each.\n",
        asked ? stdout : stderr);
    return asked ? 0 : 2;
  }
  csim::model::raise_descriptor_limit();
  MPI_Init(&argc, &argv);
  for (const int number : {SIGINT, SIGTERM}) {
    csim::model::set_signal_action(number, csim::model::note_stop_signal);
  }
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int status = 1;
  try {
    status = csim::model::Relay(argv + 1, rank, ranks).run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "csim-mpi: error: rank %d: %s\n", rank, error.what());
    MPI_Abort(MPI_COMM_WORLD, status);
  }
  MPI_Finalize();
  return status;
}
