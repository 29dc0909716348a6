#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "csim/level.h"
#include "csim/owned.h"
#include "csim/results.h"
#include "csim/simulation.h"

namespace csim {

class Statistics;

// The name that a model may give as the last argument of NewMoment and its like.
struct OptionalName {
  OptionalName() = default;
  OptionalName(const char* name) : OptionalName(std::string_view(name != nullptr ? name : "")) {}
  OptionalName(const std::string& name) : OptionalName(std::string_view(name)) {}
  OptionalName(std::string_view name) : text(name), is_given(true) {}

  std::string_view text;
  bool is_given = false;
};

// Something that measures and has a name. It is listed in its Statistics for as long as it lives.
class Statistic {
 public:
  // `kind`, such as "Queue", names it if nothing else does. It must be a literal.
  Statistic(Statistics& owner, const char* kind);
  Statistic(const Statistic&) = delete;
  Statistic& operator=(const Statistic&) = delete;
  virtual ~Statistic();

  // Only the first call counts. "" keeps it out of reports.
  void name_once(OptionalName name);
  bool is_named() const { return is_named_; }
  const std::string& name() const { return name_; }
  // What show_level() was given, or null.
  const Level* shown_level() const { return shown_level_; }

  // Forgets the past. Current levels stay.
  virtual void clear(double now) = 0;
  // Sets its readings under their short names, such as "mean".
  virtual void report(Results& readings, double now) const = 0;

 protected:
  // Offers a level for charts over time. It gets a history if the run keeps any.
  void show_level(Level& level);

 private:
  friend class Statistics;

  Statistics* owner_;
  Statistic* previous_;
  Statistic* next_ = nullptr;
  const Level* shown_level_ = nullptr;
  const char* kind_;
  std::string name_;
  bool is_named_ = false;
};

// The layer that lists a simulation's statistics, oldest first, and keeps its own results.
class Statistics : public Layer {
 public:
  struct Listed {
    std::string name;  // unique: the second "Wait" is "Wait#2", the first unnamed queue "Queue#1"
    const Statistic* statistic;
  };

  explicit Statistics(Simulation& simulation) : simulation_(simulation) {}
  ~Statistics() override;

  double now() const { return simulation_.now(); }

  // Makes a T(*this, arguments...) that lives as long as the simulation.
  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    T* made = new T(*this, std::forward<Arguments>(arguments)...);
    owned_.push_back(Owned<Statistic>(made));
    return *made;
  }

  void set_result(std::string_view name, double value) { kept_.set(name, value); }
  // The kept results, then "name.reading" for each reading of each listed statistic.
  Results results() const;
  // All but the hidden ones.
  std::vector<Listed> listed() const;
  // Clears every statistic. Kept results stay.
  void clear();

  // The next `levels` levels that are shown keep a history of up to `most_spans` spans.
  void keep_histories(std::size_t levels, std::size_t most_spans) {
    histories_left_ = levels;
    history_spans_ = most_spans;
  }

 private:
  friend class Statistic;

  Simulation& simulation_;
  Statistic* first_ = nullptr;
  Statistic* last_ = nullptr;
  std::vector<Owned<Statistic>> owned_;
  Results kept_;
  std::size_t histories_left_ = 0;
  std::size_t history_spans_ = 0;
};

}  // namespace csim
