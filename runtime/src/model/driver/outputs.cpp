#include "model/driver/outputs.h"

#include <csignal>

#include "model/driver/formats.h"
#include "model/driver/system.h"
#include "model/text.h"

namespace csim::model {

bool Outputs::wanted(const Options& options) {
  return !options.json.empty() || !options.csv.empty() || !options.records.empty() ||
         !options.html.empty() || !options.trace_file.empty();
}

Outputs::Outputs(const Options& options)
    : options_(options), inputs_{kOwnExecutable, options.scenario_file} {
  set_signal_action(SIGXFSZ, SIG_IGN);  // a file over its size limit is an error like a full disk
  // The folders come first, since the files may lie in them.
  if (!options.journal.empty()) create_directories(options.journal);
  if (!options.records.empty() && options.records != kStandardOutputPath) {
    create_directories(options.records);
    check_writable(options.records);
    records_folder_ = real_path(options.records);
  }
  if (!options.json.empty()) claim(json_.emplace(options.json));
  if (!options.csv.empty()) claim(csv_.emplace(options.csv));
  if (!options.trace_file.empty()) claim(trace_.emplace(options.trace_file));
  if (!options.html.empty()) {
    claim(html_.emplace(options.html));
    page_.emplace(html_->target());
  }
}

void Outputs::refuse_to_replace_input(const OutputFile& file) const {
  for (const std::string& input : inputs_) {
    if (file.replaces() && is_same_regular_file(input, file.target())) {
      throw UsageError("will not overwrite " + file.path() + ", which is " +
                       (input == kOwnExecutable ? "the model itself" : "one of the inputs"));
    }
  }
}

void Outputs::claim(const OutputFile& file) {
  refuse_to_replace_input(file);
  if (file.replaces() && (file.target().ends_with(".csim") || file.target().ends_with(".tsim"))) {
    throw UsageError("will not write " + file.path() + ", which is the name of a model's source");
  }
  if (file.replaces() && !targets_.insert(file.target()).second) {
    throw UsageError("two outputs would go to " + file.path());
  }
}

std::optional<Error> Outputs::objection_to(const std::vector<RecordRows>& records) const {
  const auto columns = [](const std::string& header) {
    return header.substr(0, header.size() - 1);
  };
  for (const RecordRows& piece : records) {
    const auto table = tables_.find(piece.table);
    if (table == tables_.end() || table->second.header == piece.header) continue;
    return Error("record-columns", "the table " + in_quotes(piece.table) + " has the columns (" +
                                       columns(table->second.header) + "), but in this run (" +
                                       columns(piece.header) + ")");
  }
  return std::nullopt;
}

void Outputs::add_records(const RecordRows& piece) {
  auto table = tables_.find(piece.table);
  if (table == tables_.end()) {
    OutputFile file(options_.records == kStandardOutputPath
                        ? options_.records
                        : records_folder_ + "/" + piece.table + ".csv");
    claim(file);
    file.append(piece.header);
    table = tables_.emplace(piece.table, Table{piece.header, std::move(file)}).first;
  }
  table->second.file.append(piece.rows);
}

void Outputs::protect(const FilesRead& files) {
  for (const auto& [path, digest] : files) inputs_.insert(path);
}

void Outputs::commit(const ExperimentSummary& summary) {
  std::vector<std::string> failures;
  const auto attempt = [&](OutputFile& file, auto fill) {
    try {
      refuse_to_replace_input(file);
      fill(summary, file);
      file.commit();
    } catch (const std::runtime_error& error) {
      failures.emplace_back(error.what());
    }
  };
  if (json_) attempt(*json_, write_json);
  if (csv_) attempt(*csv_, write_csv);
  if (html_) {
    attempt(*html_, [&](auto&, OutputFile& file) { file.append(page_->text(summary, true)); });
  }
  for (auto& [name, table] : tables_) attempt(table.file, [](auto&, auto&) {});
  if (!failures.empty()) throw std::runtime_error(joined(failures, "; "));
}

void Outputs::abandon(const ExperimentSummary& summary) {
  if (page_ && page_->was_refreshed()) page_->refresh(summary, true);
}

void Outputs::add_to_trace(std::string_view text) {
  try {
    if (!trace_failure_) trace_->append(text);
  } catch (const std::runtime_error&) {
    trace_failure_ = std::current_exception();
  }
}

void Outputs::commit_trace() {
  if (trace_failure_) std::rethrow_exception(trace_failure_);
  refuse_to_replace_input(*trace_);
  trace_->commit();
}

}  // namespace csim::model
