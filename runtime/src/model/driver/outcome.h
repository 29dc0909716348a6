#pragma once

// What a worker is asked, and what it answers. A journal keeps the answers.

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/driver/files_read.h"
#include "model/run.h"

namespace csim::model {

struct Task {
  size_t scenario = 1;
  int replication = 1;
  Settings settings;
  uint64_t executable = kUnknownContents;  // its digest, where a worker may have another build
  bool is_viewed = false;                  // whether the page shows this run
};

// What a run that succeeded has made.
struct Products {
  std::vector<ParameterValue> parameters;
  std::vector<std::pair<std::string, double>> results;
  FilesRead files_read;
  std::vector<RecordRows> records;
  std::vector<std::string> histogram_files;  // the contents of each SimData<n>
  std::string view;                          // for the page, if the task asked for it
};

struct Outcome {
  std::string output;
  std::string error_output;
  std::optional<Products> products;  // none if the run failed
  FilesRead read_before_failing{};
};

std::string encode(const Task& task);
std::string encode(const Products& products);
// `products` is encoded already.
std::string encode_outcome(std::string_view output, std::string_view error_output,
                           std::string_view products);
// `reads` is the log of watch_files_read.
std::string encode_failed_outcome(std::string_view output, std::string_view error_output,
                                  std::string_view reads);
// Of a run that could not speak for itself.
std::string encode_failure(const char* name, const std::string& message);
// As a run prints it.
std::string error_line(const Error& error);

// These throw MalformedData, also for values that do not fit the model's parameters.
Task decode_task(std::string_view bytes, ParameterTable parameters);
Outcome decode_outcome(std::string_view bytes, ParameterTable parameters);

}  // namespace csim::model
