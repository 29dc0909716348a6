#include <algorithm>
#include <memory>

#include "csv/number.h"
#include "csv/table_reader.h"
#include "model/driver/plan.h"
#include "model/text.h"

namespace csim::model {
namespace {

bool is_one_of(std::string_view heading, std::initializer_list<std::string_view> names) {
  return std::ranges::any_of(names, [&](auto name) { return csv::is_same_name(heading, name); });
}

bool is_label_heading(std::string_view heading) {
  return is_one_of(heading, {"scenario", "name", "label"});
}

// Any other unknown column may be a misspelt parameter.
bool is_remark_heading(std::string_view heading) {
  return heading.starts_with('#') || is_one_of(heading, {"note", "notes", "remark", "remarks",
                                                         "comment", "comments", "description"});
}

bool is_plain_integer(std::string_view text) {
  return text.find_first_not_of("-0123456789") == std::string_view::npos;
}

std::vector<std::string> names_of(ParameterTable parameters) {
  std::vector<std::string> names;
  for (const ParameterDescription& parameter : parameters) names.emplace_back(parameter.name);
  return names;
}

class ScenarioReader {
 public:
  ScenarioReader(ParameterTable parameters, const std::string& path)
      : parameters_(parameters), names_(names_of(parameters)), path_(path), table_(path, names_) {}

  Axis read() {
    auto scenarios = std::make_shared<std::vector<Scenario>>();
    try {
      read_header();
      while (table_.next_row()) {
        check_scenario_count(scenarios->size() + 1);
        scenarios->push_back(read_row());
      }
      if (scenarios->empty()) throw UsageError("there is no row of values below the header");
    } catch (const UsageError& error) {
      throw UsageError(path_ + ":" + std::to_string(table_.line()) + ": " + error.what());
    }
    return {parameter_of_column_, scenarios->size(),
            [scenarios](size_t index) { return (*scenarios)[index]; }};
  }

 private:
  // The exact spelling wins over another.
  std::optional<size_t> parameter_named(const std::string& heading) const {
    auto name = std::ranges::find(names_, heading);
    if (name == names_.end()) {
      name = std::ranges::find_if(names_, [&](auto& it) { return csv::is_same_name(it, heading); });
    }
    if (name == names_.end()) return std::nullopt;
    return name - names_.begin();
  }

  void read_header() {
    for (size_t column = 0; column < table_.header().size(); ++column) {
      const std::string& heading = table_.header()[column];
      const std::optional<size_t> parameter = parameter_named(heading);
      if (!parameter && is_label_heading(heading)) {
        label_column_ = column;
      } else if (heading.empty() && column == 0) {
        has_row_names_ = true;
      } else if (heading.empty()) {
        nameless_columns_.push_back(column);
      } else if (parameter || !is_remark_heading(heading)) {
        columns_.push_back(column);
        parameter_of_column_.push_back(parameter ? *parameter : parameter_or_refusal(heading));
      }
    }
  }

  size_t parameter_or_refusal(const std::string& heading) const try {
    return find_parameter(parameters_, heading);
  } catch (const UsageError& error) {
    throw UsageError(std::string(error.what()) + " (a column whose name begins with # is skipped)");
  }

  ParameterValue read_value(size_t column, const ParameterDescription& parameter) {
    const std::string_view text = table_.text(column);
    // Plain digits go their own way, since a double would round a large long.
    if (parameter.type == ParameterType::kString || parameter.type == ParameterType::kBool ||
        is_plain_integer(text)) {
      return parse_value(parameter, text);
    }
    if (parameter.type != ParameterType::kDouble &&
        (csv::may_be_thousands(text, '.') || csv::may_be_thousands(text, ','))) {
      throw UsageError(in_quotes(text) + " for " + parameter.name +
                       " may have a thousands separator; save the column as plain digits");
    }
    return parse_value(parameter, exact_text(table_.number(column)));
  }

  Scenario read_row() {
    // A footnote below the table is no scenario.
    if (!columns_.empty()) table_.require_cell(columns_.front());
    Scenario scenario;
    std::vector<std::string> labels;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (table_.text(columns_[i]).empty()) continue;
      const size_t parameter = parameter_of_column_[i];
      scenario.settings.push_back({parameter, read_value(columns_[i], parameters_[parameter])});
      labels.push_back(setting_text(parameters_, scenario.settings.back()));
    }
    for (const size_t column : nameless_columns_) {
      if (table_.text(column).empty()) continue;
      throw UsageError(in_quotes(table_.text(column)) + " stands in a column without a name");
    }
    if (label_column_) scenario.label = table_.text(*label_column_);
    if (scenario.label.empty() && has_row_names_ && !is_plain_integer(table_.text(0))) {
      scenario.label = table_.text(0);
    }
    if (scenario.label.empty()) scenario.label = labels.empty() ? "defaults" : joined(labels, " ");
    return scenario;
  }

  ParameterTable parameters_;
  std::vector<std::string> names_;
  std::string path_;
  csv::TableReader table_;
  std::vector<size_t> columns_;
  std::vector<size_t> parameter_of_column_;  // in step with columns_
  std::vector<size_t> nameless_columns_;
  std::optional<size_t> label_column_;
  bool has_row_names_ = false;  // or numbers, in a first column without a name, as from pandas or R
};

}  // namespace

Axis read_scenario_file(ParameterTable parameters, const std::string& path) {
  if (parameters.empty()) throw UsageError("--scenarios needs a model that has parameters");
  try {
    return ScenarioReader(parameters, path).read();
  } catch (const Error& error) {
    throw UsageError(error.message());
  }
}

}  // namespace csim::model
