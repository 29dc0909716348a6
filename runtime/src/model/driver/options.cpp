#include "model/driver/options.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <cmath>
#include <limits>

#include "model/driver/output_file.h"
#include "model/text.h"
#include "text/nearest_name.h"

namespace csim::model {
namespace {

// The options, and what only matters while they are being read.
struct Reading : Options {
  ParameterTable parameters;
  std::optional<int> replications;
  std::optional<std::pair<int, int>> only;
  bool narrows_trace = false;
};

using Value = const std::string&;

int parse_replication(Value text, const char* option) {
  return static_cast<int>(parse_integer(text, option, 1, kMaxRuns));
}

void read_setting(Reading& options, Value text) {
  const auto [name, value] = split_assignment(text, "--set NAME=VALUE");
  const size_t parameter = find_parameter(options.parameters, name);
  std::erase_if(options.settings, [&](const Setting& old) { return old.parameter == parameter; });
  options.settings.push_back({parameter, parse_value(options.parameters[parameter], value)});
}

void read_seed(Reading& options, Value text) {
  options.seed = parse_integer(text, "--seed", 0, std::numeric_limits<long>::max());
}

void read_warmup(Reading& options, Value text) {
  options.warmup = parse_real(text, "--warmup");
  if (options.warmup < 0 || std::isinf(options.warmup)) {
    throw UsageError("--warmup needs a finite time of 0 or more, not " + in_quotes(text));
  }
  options.run_arguments.push_back("--warmup=" + exact_text(options.warmup));
}

void read_integrator(Reading& options, Value text) {
  // In the order of Integrator.
  const std::vector<std::string> names{"euler", "heun", "rk4", "adams", "dopri5", "stiff"};
  const auto found = std::find(names.begin(), names.end(), text);
  if (found == names.end()) {
    throw UsageError("--integrator needs euler, heun, rk4, adams, dopri5 or stiff, not " +
                     in_quotes(text) + csim::text::did_you_mean(text, names));
  }
  options.integration.integrator = static_cast<Integrator>(found - names.begin());
  options.run_arguments.push_back("--integrator=" + text);
}

void read_step(Reading& options, Value text) {
  const double step = options.integration.step = parse_real(text, "--step");
  if (step <= 0 || std::isinf(step)) {
    throw UsageError("--step needs a finite time greater than 0, not " + in_quotes(text));
  }
  options.run_arguments.push_back("--step=" + exact_text(step));
}

void read_tolerance(Reading& options, Value text) {
  const double tolerance = options.integration.tolerance = parse_real(text, "--tolerance");
  if (tolerance < kLeastTolerance || tolerance >= 1) {
    throw UsageError("--tolerance needs at least " + exact_text(kLeastTolerance) +
                     " and less than 1, not " + in_quotes(text));
  }
  options.run_arguments.push_back("--tolerance=" + exact_text(tolerance));
}

void read_precision(Reading& options, Value text) {
  const size_t equals = text.rfind('=');  // a result's name may hold one too
  if (equals == std::string::npos || equals == 0 || !text.ends_with('%')) {
    throw UsageError("expected --precision RESULT=PERCENT%, as in Wait.mean=2%, not " +
                     in_quotes(text));
  }
  const double percent =
      parse_real(text.substr(equals + 1, text.size() - equals - 2), "--precision");
  if (percent <= 0) throw UsageError("--precision needs more than 0%, not " + in_quotes(text));
  options.precision.push_back({text.substr(0, equals), percent});
}

void read_only(Reading& options, Value text) {
  const size_t dash = text.find('-', 1);
  const int first = parse_replication(text.substr(0, dash), "--only");
  const int last =
      dash == std::string::npos ? first : parse_replication(text.substr(dash + 1), "--only");
  if (last < first) throw UsageError("the range of --only " + text + " is empty");
  options.only = {first, last};
}

void read_trace(Reading& options, Value /*text*/) {
  options.trace = true;
  options.run_arguments.emplace_back("--trace");
}

void read_trace_window(Reading& options, Value text) {
  const std::vector<std::string> ends = split(text, ':');
  if (ends.size() != 2) {
    throw UsageError("expected --trace-window FROM:TO, as in 100:120, 100: or :120, not " +
                     in_quotes(text));
  }
  TraceScope& scope = options.trace_scope;
  if (!ends[0].empty()) scope.from = parse_real(ends[0], "--trace-window");
  if (!ends[1].empty()) scope.until = parse_real(ends[1], "--trace-window");
  if (scope.until < scope.from) throw UsageError("--trace-window " + text + " is empty");
  options.narrows_trace = true;
  options.run_arguments.push_back("--trace-window=" + text);
}

void read_trace_processes(Reading& options, Value text) {
  for (const std::string& name : split(text, ',')) {
    if (trimmed(name).empty()) throw UsageError("--trace-only has an empty name");
    options.trace_scope.processes.emplace_back(trimmed(name));
  }
  options.narrows_trace = true;
  options.run_arguments.push_back("--trace-only=" + text);
}

template <std::string Options::* kPath>
void read_path(Reading& options, Value text) {
  if (text.empty()) throw UsageError("the name of a file or folder is empty");
  options.*kPath = text;
}

struct OptionRow {
  const char* name;
  const char* value;  // "" for a flag
  const char* help;
  void (*apply)(Reading&, Value);
  bool repeatable = false;
};

constexpr OptionRow kOptions[] = {
    {"--help", "", "show this text", [](Reading& options, Value) { options.help = true; }},
    {"--set", "NAME=VALUE", "set a parameter", read_setting, true},
    {"--seed", "N", "the seed of all random values (1)", read_seed},
    {"--warmup", "T", "clear all statistics at time T", read_warmup},
    {"--replications", "N", "run each scenario N times",
     [](Reading& options, Value text) {
       options.replications = parse_replication(text, "--replications");
     }},
    {"--precision", "RESULT=2%", "run 10 to 10000 times, until the interval is so narrow",
     read_precision, true},
    {"--sweep", "NAME=VALUES", "a scenario for each of a,b,c or of from:to:step",
     [](Reading& options, Value text) { options.sweeps.push_back(text); }, true},
    {"--scenarios", "FILE.csv", "a scenario for each row; the columns are parameters",
     read_path<&Options::scenario_file>},
    {"--only", "A[-B]", "run just these replications, counted from 1", read_only},
    {"--jobs", "N", "the number of workers (all cores)",
     [](Reading& options, Value text) {
       options.jobs = static_cast<int>(parse_integer(text, "--jobs", 1, kMaxJobs));
     }},
    {"--journal", "DIR", "keep finished runs there, and skip them next time",
     read_path<&Options::journal>},
    {"--json", "FILE", "write results and intervals; - is standard output",
     read_path<&Options::json>},
    {"--csv", "FILE", "write a row for each run", read_path<&Options::csv>},
    {"--records", "DIR", "write the tables of Record()", read_path<&Options::records>},
    {"--integrator", "NAME", "euler, heun, rk4, adams, dopri5 (the default) or stiff",
     read_integrator},
    {"--step", "H", "its fixed step (0.01), or its longest if it adapts", read_step},
    {"--tolerance", "E", "the error allowed in a step of dopri5 or stiff (1e-8)", read_tolerance},
    {"--html", "FILE", "write a page with results, charts and the flow", read_path<&Options::html>},
    {"--trace", "", "print each step to standard error", read_trace},
    {"--trace-file", "FILE.json", "write the steps for Perfetto", read_path<&Options::trace_file>},
    {"--trace-window", "FROM:TO", "trace only between these times", read_trace_window},
    {"--trace-only", "NAMES", "trace only these processes, as in Source,Server#2",
     read_trace_processes, true},
};

// Returns the arguments that belong to no option.
std::vector<std::string> read_options(Reading& options, std::vector<std::string> arguments) {
  if (arguments.empty()) return {};
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  for (const OptionRow& row : kOptions) {
    const std::string names = row.name + std::string(row.name == kOptions[0].name ? ",-h" : "");
    CLI::Option* option = *row.value == '\0' ? parser.add_flag(names) : parser.add_option(names);
    option->type_name(row.value)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  std::reverse(arguments.begin(), arguments.end());  // as CLI11 wants them
  try {
    parser.parse(arguments);
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }
  for (const OptionRow& row : kOptions) {
    const std::vector<std::string>& values = parser.get_option(row.name)->results();
    if (values.size() > 1 && !row.repeatable) {
      throw UsageError(std::string(row.name) + " is given more than once");
    }
    for (Value value : values) {
      if (value.starts_with("--")) {
        throw UsageError(std::string(row.name) + " needs " + row.value + " before " + value);
      }
      row.apply(options, value);
    }
  }
  return parser.remaining();
}

// What may be meant by a parameter's name, by the start of an option, or by a misspelt one.
std::string option_meant(Value name, ParameterTable parameters) {
  for (const ParameterDescription& it : parameters) {
    if (name == std::string("--") + it.name) return "--set " + name.substr(2) + "=VALUE";
  }
  std::vector<std::string> names;
  for (const OptionRow& row : kOptions) names.emplace_back(row.name);
  const auto is_begun = [&](Value it) { return it.starts_with(name); };
  if (std::ranges::count_if(names, is_begun) == 1) return *std::ranges::find_if(names, is_begun);
  return csim::text::nearest_name(name, names);
}

void refuse_unknown_option(Value argument, ParameterTable parameters) {
  if (!argument.starts_with('-') || argument.find_first_of("0123456789.") == 1) return;
  const std::string name = argument.substr(0, argument.find('='));
  const std::string meant = option_meant(name, parameters);
  throw UsageError("unknown option " + in_quotes(name) +
                   (meant.empty() ? "" : "; did you mean " + in_quotes(meant) + "?"));
}

void settle_replications(Reading& options) {
  options.replications_chosen = options.replications || options.only;
  if (!options.precision.empty()) {
    if (options.only) throw UsageError("--only needs a fixed number of runs, not --precision");
    options.last_replication = options.replications.value_or(kDefaultMaxPrecisionRuns);
    if (options.last_replication < kMinPrecisionRuns) {
      throw UsageError("--precision makes at least " + counted(kMinPrecisionRuns, "run") +
                       ", more than --replications allows");
    }
  } else if (options.only) {
    std::tie(options.first_replication, options.last_replication) = *options.only;
    if (options.last_replication > options.replications.value_or(kMaxRuns)) {
      throw UsageError("--only asks for replication " + std::to_string(options.last_replication) +
                       ", but --replications is " + std::to_string(*options.replications));
    }
  } else {
    options.last_replication = options.replications.value_or(1);
  }
}

std::string help_line(const std::string& form, const std::string& help) {
  constexpr size_t kHelpColumn = 25;
  std::string line = "  " + form;
  if (help.empty()) return line + "\n";
  line += line.size() + 2 > kHelpColumn ? "\n" + std::string(kHelpColumn, ' ')
                                        : std::string(kHelpColumn - line.size(), ' ');
  return line + help + "\n";
}

}  // namespace

int Options::standard_outputs() const {
  const std::initializer_list<std::string_view> paths{json, csv, records, html, trace_file};
  return static_cast<int>(std::ranges::count(paths, kStandardOutputPath));
}

std::pair<std::string, std::string> split_assignment(const std::string& text, const char* form) {
  const size_t equals = text.find('=');
  if (equals == std::string::npos) {
    throw UsageError(std::string("expected ") + form + ", but " + in_quotes(text) + " has no '='");
  }
  return {std::string(trimmed(std::string_view(text).substr(0, equals))), text.substr(equals + 1)};
}

Options parse_options(const ModelDescription& model, std::vector<std::string> arguments) {
  Reading options;
  options.parameters = model.parameters;
  options.program = arguments.front();
  const auto separator = std::find(arguments.begin(), arguments.end(), "--");
  options.model_arguments = read_options(options, {arguments.begin() + 1, separator});
  for (Value argument : options.model_arguments) refuse_unknown_option(argument, model.parameters);
  if (separator != arguments.end()) {
    options.model_arguments.insert(options.model_arguments.end(), separator + 1, arguments.end());
  }
  if (!options.model_arguments.empty() && model.entry.with_arguments == nullptr) {
    Value argument = options.model_arguments.front();
    const bool is_assignment = argument.contains('=');
    throw UsageError("unexpected argument " + in_quotes(argument) +
                     (is_assignment ? "; did you mean --set " + shell_word(argument) + "?" : ""));
  }
  if (options.standard_outputs() > 1) throw UsageError("only one output can be '-'");
  if (options.narrows_trace && !options.trace && options.trace_file.empty()) {
    throw UsageError("--trace-window and --trace-only need --trace or --trace-file");
  }
  settle_replications(options);
  return static_cast<Options&&>(options);
}

std::string help_text(const ModelDescription& model, const Options& options) {
  std::string text = "Usage: " + options.program + " [OPTIONS]";
  text += model.entry.with_arguments == nullptr ? "\n" : " [--] [ARGUMENTS]\n";
  if (!model.parameters.empty()) text += "\nParameters of " + std::string(model.name) + ":\n";
  for (const ParameterDescription& parameter : model.parameters) {
    text += help_line(std::string(type_name(parameter.type)) + " " + parameter.name + " = " +
                          parameter.default_text,
                      parameter.help);
  }
  text += "\nOptions:\n";
  for (const OptionRow& row : kOptions) {
    text += help_line(std::string(row.name) + " " + row.value, row.help);
  }
  return text;
}

}  // namespace csim::model
