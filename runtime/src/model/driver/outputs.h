#pragma once

// The files that --json, --csv, --records, --html and --trace-file ask for, from one run or from
// many.

#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "model/driver/output_file.h"
#include "model/driver/summary.h"
#include "model/page/page.h"

namespace csim::model {

class Outputs {
 public:
  // Finds out now, before anything runs, whether the files can be written.
  explicit Outputs(const Options& options);

  static bool wanted(const Options& options);

  // Why a run's rows cannot join those of earlier runs, if they cannot.
  std::optional<Error> objection_to(const std::vector<RecordRows>& records) const;
  void add_records(const RecordRows& piece);
  // No output will replace these.
  void protect(const FilesRead& files);

  // Replaces the files. One that cannot be written does not keep the others from it.
  void commit(const ExperimentSummary& summary);
  // In place of commit(). A page that has been written on the way stops reloading.
  void abandon(const ExperimentSummary& summary);

  // Null without --html.
  Page* page() { return page_ ? &*page_ : nullptr; }
  // A failure waits for commit_trace(), so that the run goes on as it would without a trace.
  void add_to_trace(std::string_view text);
  // Apart from commit(), since the trace of a failed run is wanted most.
  void commit_trace();

 private:
  struct Table {
    std::string header;
    OutputFile file;
  };

  void refuse_to_replace_input(const OutputFile& file) const;
  void claim(const OutputFile& file);

  const Options& options_;
  std::string records_folder_;  // absolute, since a model may change its working folder
  std::set<std::string> inputs_;
  std::set<std::string> targets_;
  std::optional<OutputFile> json_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> html_;
  std::optional<Page> page_;
  std::optional<OutputFile> trace_;
  std::exception_ptr trace_failure_;
  std::map<std::string, Table> tables_;
};

}  // namespace csim::model
