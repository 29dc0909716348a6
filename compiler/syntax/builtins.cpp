#include "syntax/builtins.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace csimc {
namespace {

using enum Builtin::Kind;
using Table = std::unordered_map<std::string_view, Builtin>;

// Names, separated by spaces, that differ in nothing else. A function's arguments may follow it.
struct Group {
  std::string_view header;
  Builtin::Kind kind;
  std::string_view names;
  std::string_view text{};
};

constexpr Group kGroups[] = {
    {"core", kType, "TimeType JobType QueueType ProcessType"},
    {"core", kConstant, "Null"},
    {"core", kFunction,
     "Simulate([time]) Stop() Activate(process[, delay]) Activate_all() Kill(process) "
     "Alive(process or job) NewJob() Dispose(job, queue or resource) InsertFirst(job, queue) "
     "Seize(queue) First(queue) Last(queue) Remove(job, queue) QueueOf(job) Enter(job, process)"},
    {"queues", kMaker, "NewQueue([name])"},
    {"queues", kFunction, "Insert(job, queue[, priority])"},
    {"interrupts", kFunction, "Suspend(process) Resume(process)"},
    {"resources", kType, "ResourceType"},
    {"resources", kConstant, "PREEMPTIVE"},
    {"resources", kMaker, "NewResource(capacity or calendar[, PREEMPTIVE][, name])"},
    {"resources", kFunction,
     "Release(resource[, units]) Available(resource) InUse(resource) QueueLength(resource) "
     "Holds(resource) SetCapacity(resource, units)"},
    {"calendar", kType, "CalendarType"},
    {"calendar", kFunction,
     "NewCalendar({{time, value}, ...} or times and values[, period]) Value(calendar)"},
    {"calendar", kDraw, "NextArrival(calendar)"},
    {"scheduler", kType, "ScheduleType"},
    {"scheduler", kComputed, "ScheduleFirst ScheduleLast"},
    {"scheduler", kFunction, "Deschedule() ScheduleNext()"},
    {"processors", kType, "ProcessorType"},
    {"processors", kConstant, "ROUNDROBIN SHARED"},
    {"processors", kFunction, "NewProcessor([SHARED or ROUNDROBIN, slice])"},
    {"variates", kDraw,
     "Random() Is_True(p) Equal(low, up) Equald(low, up) Uniform(low, up) UniformInt(low, up) "
     "NegExp(mean) Normal(mean, sd) Erlang(mean, steps) GeometricMean(mean) GeometricProb(p) "
     "LogNormal(mean, sd) Triangular(low, mode, up) Weibull(shape, scale) Gamma(shape, scale) "
     "Beta(a, b) Pareto(shape, minimum) Poisson(mean) Binomial(n, p) Discrete(weights) "
     "Empirical(values)"},
    {"data", kFunction, "ReadColumn(path, header)"},
    {"statistics", kType, "MomentType HistogramType StationType TimeSeriesType"},
    {"statistics", kConstant,
     "SEQUENCE FUNCTION HISTOGRAM TIMESERIES ABSOLUTE RELATIVE DENSITY DISTRIBUTION COMPLEMENTARY "
     "NOOVERFLOW CONFIDENCE BAR SEPARATEBARS BARVALUE DOTS LINE DOTSLINE HORIZGRID VERTGRID "
     "LOGSCALE"},
    {"statistics", kMaker,
     "NewMoment(SEQUENCE or FUNCTION[, name]) NewHistogram(kind[, width, bins][, name]) "
     "NewHistogramGraphik NewStation([name]) NewTimeSeries"},
    {"statistics", kFunction,
     "Moment(moment, x) Accumulate(moment, change) Histogram(histogram, x) Moment1(moment or "
     "station) Mean(moment or station) Moment2(moment or station) Variance(moment) "
     "StandardDeviation(moment) SCV(moment) Minimum(moment) Maximum(moment) Count(moment) "
     "ConfidenceInterval(moment, level) Quantile(histogram, share) HistogramOutput(histogram) "
     "StationIn(station, n) StationOut(station, n, sojourn) SojournTime(station) "
     "Throughput(station) Utilization(resource or station) ServiceRate(station) Residual(station) "
     "ClearMoment(moment) ClearStation(station) ClearStatistics() TimeSeries(series, x) "
     "TimeSeriesIndex(series, number, x)"},
    {"formulas", kFunction,
     "RungeKutta1 RungeKutta2 RungeKutta3 RungeKutta4 RungeKutta AdamsP1 AdamsP2 AdamsP3 AdamsP4 "
     "AdamsK1 AdamsK2 AdamsK3 AdamsK4 Shift"},
    {"report", kFunction, "Result(name, x) Report() Record(table, {{column, x}, ...})"},

    {"classic", kConstant, "True False ACTIVE PASSIVE AWAITING WAITING"},
    {"classic", kFunction, "StartProcess(process) Activate_PT(process, typeNumber) MIN MAX"},
    {"core", kFunction, "DISPOSE", "csim::lang::Dispose"},
    {"variates", kDraw, "Zufall", "csim::lang::Equal"},

    {"", kRetired, "EventList EreignisListe ProcessList ProcessQueue", "write 'Self' or 'THIS'"},
    {"", kRetired, "PassivQueue WaitingList WarteListe",
     "keep references to the processes, and read their Status"},
    {"", kRetired, "SortProcess SortiereEreignisliste", "remove it: steps are always in order"},
    {"", kRetired, "Unlink UnlinkFirst LinkBehind LinkFirst",
     "use Activate, Interrupt, Suspend or Kill for a process, and Remove or Insert for a job"},
    {"", kRetired, "InsertLast", "write 'Insert(job, queue)'"},
    {"", kRetired, "MomentParameter MomentParamter",
     "set h->TableLength, or give it to NewHistogram"},
    {"", kRetired, "JobHeader", "remove it: JobData holds only the model's own fields"},
    {"", kRetired, "ProcessorTyp", "write 'ProcessorType', made by NewProcessor()"},
    {"", kRetired, "EndsimulationLabel", "end the phase with NextAfter, or the run with Stop()"},
    {"", kRetired, "Activ Passiv Awaiting", "write ACTIVE, PASSIVE or AWAITING"},
};

constexpr Builtin statement(std::string_view usage, Statement statement, std::string_view header,
                            std::size_t least, std::size_t most,
                            std::size_t label = Builtin::kNone) {
  const Builtin::Kind kind = statement == Statement::kNone ? kTakesProcess : kStatement;
  return {usage.substr(0, usage.find_first_of("(;")),
          kind,
          header,
          {},
          usage,
          statement,
          least,
          most,
          label};
}

constexpr Builtin read_only(Builtin builtin, std::string_view instead) {
  builtin.instead_of_writing = instead;
  return builtin;
}

constexpr Builtin timed(Builtin builtin) {
  builtin.takes_timeout = true;
  return builtin;
}

constexpr Builtin behind_this(Builtin builtin) {
  builtin.needs_this = true;
  return builtin;
}

using S = Statement;
constexpr std::size_t kAny = Builtin::kNone;
constexpr std::string_view kCopying = "copy it to a variable";
constexpr std::string_view kMovingTheClock = "let time pass with Delay or Simulate";

constexpr Builtin kSingles[] = {
    statement("NextAfter(label, delay)", S::kNextAfter, "core", 2, 2, 0),
    statement("RepeatAfter(delay)", S::kRepeatAfter, "core", 1, 1),
    statement("Next(label)", S::kNext, "core", 1, 1, 0),
    statement("Passivate() or Passivate(label)", S::kPassivate, "core", 0, 1, 0),
    statement("PASSIVATE;", S::kPassivate, "core", 0, 1, 0),
    statement("ScheduleNextAfter(scheduler, label, work)", S::kScheduleNextAfter, "scheduler", 3, 3,
              1),
    statement("Terminate;", S::kTerminate, "core", 0, 0),
    statement("Delay(delay)", S::kDelay, "core", 1, 1),
    timed(statement("Await(job) or Await(job, queue)", S::kAwait, "core", 1, 2)),
    statement("AwaitUntil(job, time)", S::kAwaitUntil, "core", 2, 2),
    statement("AwaitDelay(job, delay)", S::kAwaitDelay, "core", 2, 2),
    timed(statement("WaitFor(condition)", S::kWaitFor, "conditions", 1, 1)),
    timed(statement("Wait(condition)", S::kWaitFor, "conditions", 1, 1)),
    statement("Waiting(), only as 'if (condition) Waiting();'", S::kWaiting, "conditions", 1, 1),
    timed(
        statement("Acquire(resource) or Acquire(resource, units)", S::kAcquire, "resources", 1, 2)),
    timed(statement("Join(process)", S::kJoin, "joins", 1, 1)),

    statement("Start(Name, arguments...)", S::kNone, "core", 1, kAny),
    statement("StartAfter(delay, Name, arguments...)", S::kNone, "core", 2, kAny),
    statement("Interrupt(process, label)", S::kNone, "interrupts", 2, 2, 1),
    statement("AllocInitProcess(NameTyp, p, phase, typeNumber, time, processor, status)", S::kNone,
              "classic", 7, 7, 2),

    read_only({"Self", kComputed, "core"}, kCopying),
    read_only({"Remaining", kComputed, "interrupts"}, kCopying),
    read_only({"Replication", kConstant, "launch"}, kCopying),
    read_only({"WarmupTime", kConstant, "launch"}, "set it with --warmup"),
    read_only({"SystemTime", kConstant, "core"}, kMovingTheClock),
    read_only({"SystemZeit", kConstant, "core", "csim::lang::SystemTime"}, kMovingTheClock),
};

// The first two may also stand alone, for those of the running process.
constexpr Builtin kMembers[] = {
    read_only({"EnterQueue", kMember, "core", "csim_inbox()"}, "send jobs there with Enter"),
    read_only({"Status", kMember, "classic", "csim_status()"}, "use Passivate, Await or Activate"),
    {"Processor", kMember, "processors", "csim_processor()"},
    {"ProcessTypeNumber", kMember, "classic", "csim_type_number()"},
    read_only({"Number", kMember, "core", "Number"},
              "change the queue with Insert, Seize or Remove"),
    behind_this({"Phase", kMember, "core", "csim_label"}),
    behind_this({"Time", kMember, "core", "csim_time"}),
    behind_this({"Zeit", kMember, "core", "csim_time"}),
};

Table make_table() {
  Table table;
  for (const auto& [header, kind, names, text] : kGroups) {
    for (std::size_t begin = 0; begin < names.size();) {
      const std::string_view rest = names.substr(begin);
      const std::string_view name = rest.substr(0, rest.find_first_of(" ("));
      const bool has_arguments = rest.substr(name.size()).starts_with('(');
      const std::string_view usage = has_arguments ? rest.substr(0, rest.find(')') + 1) : "";
      table.emplace(name, Builtin{name, kind, header, text, usage});
      begin += std::max(name.size(), usage.size()) + 1;
    }
  }
  for (const Builtin& builtin : kSingles) table.emplace(builtin.name, builtin);
  for (const Builtin& builtin : {kMembers[0], kMembers[1]}) table.emplace(builtin.name, builtin);
  return table;
}

const Table& table() {
  static const Table table = make_table();
  return table;
}

}  // namespace

const Builtin* find_builtin(std::string_view name) {
  const auto found = table().find(name);
  return found == table().end() ? nullptr : &found->second;
}

const Builtin* find_member(std::string_view name) {
  const auto* found = std::ranges::find(kMembers, name, &Builtin::name);
  return found == std::end(kMembers) ? nullptr : found;
}

std::string advice_for_synonym(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> kSynonyms[] = {
      {"Hold", "Delay"},         {"Advance", "Delay"},   {"Sleep", "Delay"},
      {"Exponential", "NegExp"}, {"Request", "Acquire"}, {"Now", "SystemTime"},
      {"Run", "Simulate"},       {"Spawn", "Start"},     {"Bernoulli", "Is_True"},
      {"WaitUntil", "WaitFor"}};
  const auto* found =
      std::ranges::find_if(kSynonyms, [&](const auto& it) { return it.first == name; });
  return found == std::end(kSynonyms) ? "" : fmt::format("C-SIM calls it '{}'", found->second);
}

const std::vector<std::string_view>& builtin_names() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> list;
    for (const auto& [name, builtin] : table()) {
      if (builtin.kind != kRetired) list.push_back(name);
    }
    std::ranges::sort(list);
    return list;
  }();
  return names;
}

std::vector<std::string_view> phase_end_names() {
  std::vector<std::string_view> names;
  for (const Builtin& it : kSingles) {
    if (ends_phase(it.statement)) names.push_back(it.name);
  }
  return names;
}

}  // namespace csimc
