// The coordinator of an experiment.
//
// Runs start in order and finish in any order. Each then waits until all before it have been
// committed: printed, added to the summary and to the records, and judged for precision. All that
// the user sees happens on commit, so none of it depends on the workers or on a journal. Runs that
// --precision has started in vain are dropped without a trace.
#include "model/driver/experiment.h"

#include <cstdio>
#include <map>

#include "model/driver/formats.h"
#include "model/driver/journal.h"
#include "model/driver/outputs.h"
#include "model/driver/precision.h"
#include "model/driver/progress.h"
#include "model/sim_data.h"
#include "model/text.h"
#include "text/digest.h"

namespace csim::model {
namespace {

// No run starts while finished ones hold this much memory and wait for a slow one.
constexpr size_t kMaxWaitingBytes = size_t{256} << 20;

class Experiment {
 public:
  Experiment(const ModelDescription& model, const Options& options, const Plan& plan,
             WorkerPool& workers)
      : model_(model), options_(options), plan_(plan), workers_(workers) {
    if (!options.journal.empty()) {
      journal_.emplace(options.journal, model.parameters);
      for (const std::string& warning : journal_->warnings()) say("warning: " + warning);
    }
    if (journal_ || workers.has_remote_workers()) executable_ = digest_of_file(kOwnExecutable);
  }

  int run() {
    for (start_runs(); !is_done() && !workers_.all_lost() && workers_.stop_signal() == 0;
         start_runs()) {
      for (Answer& answer : workers_.collect(Progress::kInterval)) receive(std::move(answer));
      const size_t committed = summary_.succeeded() + summary_.failed();
      progress_.update(committed + waiting_.size(), computed_, likely_total());
      if (Page* page = outputs_.page(); page != nullptr && page->is_due()) page->refresh(summary_);
    }
    const bool all_lost = workers_.all_lost();
    workers_.dismiss();
    if (!is_done()) {
      if (all_lost) say("error: all workers have died");
      summary_.set_interrupted();
      for (auto& [run, outcome] : waiting_) commit(run, decode(outcome));
    }
    print(stdout, (output_ends_line_ ? "" : "\n") + summary_table(summary_) + notes_);
    summary_.succeeded() > 0 ? outputs_.commit(summary_) : outputs_.abandon(summary_);
    if (journal_) journal_->finish();
    if (workers_.stop_signal() != 0) return 128 + workers_.stop_signal();
    return summary_.complete() ? 0 : 1;
  }

 private:
  bool is_done() const { return next_commit_.scenario == plan_.size(); }
  RunId first_of(size_t scenario) const { return {scenario, options_.first_replication}; }
  RunId after(RunId run) const {
    if (run.replication == options_.last_replication) return first_of(run.scenario + 1);
    return {run.scenario, run.replication + 1};
  }
  size_t likely_total() const {
    return runs_of_past_scenarios_ + (plan_.size() - next_commit_.scenario) * likely_runs_;
  }
  Outcome decode(const std::string& outcome) const {
    return decode_outcome(outcome, model_.parameters);
  }

  Task task_for(RunId run) const {
    // Only records show a scenario's number. Without them, a journal also serves another sweep.
    return {options_.records.empty() ? 0 : run.scenario + 1, run.replication,
            plan_.scenario(run.scenario).settings, executable_,
            !options_.html.empty() && run == first_of(0)};
  }

  uint64_t journal_key(RunId run) const {
    Encoder key;
    key.text(encode(task_for(run)));
    key.word(options_.seed);
    for (const auto* arguments : {&options_.run_arguments, &options_.model_arguments}) {
      key.word(arguments->size());
      for (const std::string& argument : *arguments) key.text(argument);
    }
    return text::digest_of(key.take());
  }

  void start_runs() {
    while (next_start_.scenario < plan_.size() && waiting_bytes_ < kMaxWaitingBytes &&
           workers_.has_idle_worker()) {
      const RunId run = std::exchange(next_start_, after(next_start_));
      if (auto kept = journal_ ? journal_->find(journal_key(run)) : std::nullopt) {
        finish({run, std::move(*kept)});
      } else {
        workers_.start(run, task_for(run));
      }
    }
  }

  void receive(Answer answer) {
    ++computed_;
    if (journal_ && decode(answer.outcome).products) {
      journal_->add(journal_key(answer.run), answer.outcome);
    }
    finish(std::move(answer));
  }

  void finish(Answer answer) {
    waiting_bytes_ += answer.outcome.size();
    waiting_.emplace(answer.run, std::move(answer.outcome));
    while (!waiting_.empty() && waiting_.begin()->first <= next_commit_) {
      const auto first = waiting_.extract(waiting_.begin());
      waiting_bytes_ -= first.mapped().size();
      if (first.key() < next_commit_) continue;  // started in vain
      commit(next_commit_, decode(first.mapped()));
      advance();
    }
  }

  void advance() {
    const RunId run = std::exchange(next_commit_, after(next_commit_));
    if (!options_.precision.empty()) {
      const PrecisionVerdict verdict = judge_precision(summary_);
      likely_runs_ = verdict.likely_runs;
      if (!verdict.stop) return;
      summary_.set_precision_reached(verdict.shortfall.empty());
      if (!verdict.shortfall.empty()) {
        notes_ += "--precision gave up after " + counted(run.replication, "run") +
                  of_scenario(run) + ": " + verdict.shortfall + ".\n";
      }
      next_commit_ = first_of(run.scenario + 1);
      next_start_ = std::max(next_start_, next_commit_);
    }
    if (next_commit_.scenario != run.scenario) runs_of_past_scenarios_ += likely_runs_;
  }

  void commit(RunId run, Outcome outcome) {
    std::optional<Products>& products = outcome.products;
    outputs_.protect(products ? products->files_read : outcome.read_before_failing);
    if (const auto objection = products ? outputs_.objection_to(products->records) : std::nullopt) {
      outcome.error_output += error_line(*objection);
      products.reset();
    }
    print(stdout, outcome.output);
    print(stderr, outcome.error_output);
    summary_.add(run.scenario, run.replication, products ? &*products : nullptr);
    if (!products) {
      say("replication " + std::to_string(run.replication) + of_scenario(run) +
          " failed; to replay it:\n  " + replay_command(run));
      return;
    }
    if (Page* page = outputs_.page(); page != nullptr && run == first_of(0)) {
      page->set_run_view(std::move(products->view));
    }
    for (const RecordRows& piece : products->records) outputs_.add_records(piece);
    for (const std::string& contents : products->histogram_files) write_sim_data(contents);
  }

  std::string of_scenario(RunId run) const {
    const std::string label = plan_.scenario(run.scenario).label;
    return label.empty() ? "" : " of " + label;
  }

  std::string replay_command(RunId run) const {
    std::vector<std::string> words{options_.program, "--seed", std::to_string(options_.seed),
                                   "--only", std::to_string(run.replication)};
    words.insert(words.end(), options_.run_arguments.begin(), options_.run_arguments.end());
    for (const Setting& setting : plan_.scenario(run.scenario).settings) {
      words.insert(words.end(), {"--set", setting_text(model_.parameters, setting)});
    }
    // Record checks its rows only when they are wanted. The replay must not replace the tables.
    if (!options_.records.empty()) words.insert(words.end(), {"--records", "-"});
    if (!options_.model_arguments.empty()) words.emplace_back("--");
    words.insert(words.end(), options_.model_arguments.begin(), options_.model_arguments.end());
    for (std::string& word : words) word = shell_word(word);
    return joined(words, " ");
  }

  void say(const std::string& message) { print(stderr, model_.name + (": " + message) + "\n"); }

  void print(FILE* stream, const std::string& text) {
    if (text.empty()) return;
    progress_.make_way_for(text);
    const bool written =
        std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
    if (stream != stdout) return;
    if (!written) throw_system_error("cannot write to standard output");
    output_ends_line_ = text.back() == '\n';
  }

  const ModelDescription& model_;
  const Options& options_;
  const Plan& plan_;
  WorkerPool& workers_;
  Outputs outputs_{options_};
  ExperimentSummary summary_{model_, options_, plan_};
  std::optional<Journal> journal_;
  uint64_t executable_ = kUnknownContents;

  RunId next_start_ = first_of(0);
  RunId next_commit_ = first_of(0);
  std::map<RunId, std::string> waiting_;  // encoded outcomes
  size_t waiting_bytes_ = 0;
  std::string notes_;  // for below the table
  bool output_ends_line_ = true;

  Progress progress_;
  size_t computed_ = 0;
  size_t runs_of_past_scenarios_ = 0;
  size_t likely_runs_ =
      options_.precision.empty() ? options_.replication_count() : kMinPrecisionRuns;
};

}  // namespace

int run_experiment(const ModelDescription& model, const Options& options, const Plan& plan,
                   WorkerPool& workers) {
  return Experiment(model, options, plan, workers).run();
}

}  // namespace csim::model
