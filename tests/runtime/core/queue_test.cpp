#include <doctest/doctest.h>

#include <functional>
#include <map>
#include <random>
#include <vector>

#include "csim/queues.h"

namespace {

using csim::Job;
using csim::Queue;

std::vector<Job*> jobs_in(Queue& queue) {
  std::vector<Job*> jobs;
  for (Job* job = queue.first_job(); job != nullptr; job = queue.job_after(*job)) {
    jobs.push_back(job);
  }
  return jobs;
}

}  // namespace

TEST_CASE("a queue with priorities agrees with a multimap") {
  for (const unsigned classes : {1U, 3U, 200U, 1'000'000U}) {
    CAPTURE(classes);
    std::mt19937 random(classes);
    csim::Simulation simulation;
    Queue& queue = *simulation.new_queue();
    std::multimap<double, Job*, std::greater<>> sorted;
    for (int round = 0; round < 40; ++round) {
      const unsigned inserts_in_ten = round % 10 < 5 ? 7 : 2;
      for (int step = 0; step < 500; ++step) {
        if (random() % 10 < inserts_in_ten) {
          const auto priority = static_cast<double>(random() % classes) - 1;
          Job& job = *simulation.new_job();
          csim::QueuePriorities::insert(queue, job, priority);
          sorted.emplace(priority, &job);
        } else if (!sorted.empty()) {
          // The first, the last, or one in between.
          auto leaving = sorted.lower_bound(static_cast<double>(random() % (2UL * classes)) - 2);
          if (leaving == sorted.end()) --leaving;
          queue.remove(*leaving->second);
          sorted.erase(leaving);
        }
      }
      std::vector<Job*> expected;
      for (const auto& [priority, job] : sorted) expected.push_back(job);
      REQUIRE(jobs_in(queue) == expected);
    }
  }
}

TEST_CASE(
    "a long queue with priorities is in order, whether or not anyone looks behind its front") {
  using Shape = std::function<double(int, unsigned)>;
  const Shape shapes[] = {
      [](int, unsigned drawn) { return drawn; },
      [](int, unsigned drawn) { return drawn % 300; },
      [](int step, unsigned drawn) { return step + drawn % 200; },
      [](int step, unsigned drawn) { return static_cast<int>(drawn % 200) - step; },
      [](int, unsigned drawn) { return drawn % 3 == 0 ? -csim::kNever : drawn % 1000; },
      [](int, unsigned drawn) { return drawn % 3 == 0 ? 500 : drawn % 1000; }};
  enum Look { kNone, kLast, kRemove, kLoop };
  for (const Shape& shape : shapes) {
    std::mt19937 random(1);
    csim::Simulation simulation;
    Queue& queue = *simulation.new_queue();
    std::multimap<double, Job*, std::greater<>> sorted;
    const auto churn = [&](int steps, unsigned inserts_in_ten) {
      int wrong = 0;
      for (int step = 0; step < steps; ++step) {
        if (random() % 10 < inserts_in_ten) {
          const auto added = sorted.emplace(shape(step, random()), &*simulation.new_job());
          csim::QueuePriorities::insert(queue, *added->second, added->first);
        } else if (!sorted.empty()) {
          if (&queue.pop_front() != sorted.extract(sorted.begin()).mapped()) ++wrong;
        }
      }
      REQUIRE(wrong == 0);
      REQUIRE(queue.length() == std::ssize(sorted));
    };
    for (const Look look : {kNone, kLast, kRemove, kLoop}) {
      churn(5000, 8);
      churn(5000, 5);
      if (look == kLast) CHECK(queue.last_job() == sorted.rbegin()->second);
      if (look == kRemove) queue.remove(*sorted.extract(std::next(sorted.begin(), 999)).mapped());
      if (look == kLoop) CHECK(jobs_in(queue).size() == sorted.size());
      churn(5000, 4);
      churn(5000, 0);
    }
  }
}

TEST_CASE("a queue that has been refused a job without a priority can still be emptied") {
  csim::Simulation simulation;
  Queue& queue = *simulation.new_queue();
  for (int i = 0; i < 1000; ++i) {
    csim::QueuePriorities::insert(queue, *simulation.new_job(), i * 7919 % 1000);
  }
  CHECK_THROWS_WITH(queue.push_back(*simulation.new_job()), doctest::Contains("mixed-priorities"));
  for (int i = 0; i < 1001; ++i) csim::dispose_job(queue.pop_front());
  CHECK(queue.first_job() == nullptr);
}

TEST_CASE("a loop over a queue may remove the current job, or the next") {
  csim::Simulation simulation;
  Queue& queue = *simulation.new_queue();
  for (int i = 0; i < 5; ++i) queue.push_back(*simulation.new_job());
  std::vector<std::uint64_t> visited;
  for (Queue::Iterator<Job> it(queue); it != Queue::Iterator<Job>(); ++it) {
    visited.push_back((*it).serial());
    if (visited.back() == 1) csim::dispose_job(queue.pop_front());
    if (visited.back() == 3) queue.remove(*queue.job_after(**it));
  }
  CHECK(visited == std::vector<std::uint64_t>{1, 2, 3, 5});
}

TEST_CASE("a loop over a queue goes on from the old place of a job that it moves") {
  csim::Simulation simulation;
  Queue& queue = *simulation.new_queue();
  for (int i = 0; i < 5; ++i) queue.push_back(*simulation.new_job());
  std::vector<std::uint64_t> visited;
  for (Queue::Iterator<Job> it(queue); it != Queue::Iterator<Job>() && visited.size() < 9; ++it) {
    visited.push_back((*it).serial());
    queue.remove(**it);
    if (visited.size() == 1) {
      queue.push_back(**it);
    } else {
      queue.insert_behind(visited.back() == 4 ? queue.first_job() : nullptr, **it);
    }
  }
  CHECK(visited == std::vector<std::uint64_t>{1, 2, 3, 4, 5, 1});
}
