#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "csim/lang/report.h"

namespace csim::model {

// Consecutive rows of one table, as CSV.
struct RecordRows {
  std::string table;
  std::string header;
  std::string rows;
};

using RecordSink = std::function<void(const RecordRows&)>;

// Whether `table` + ".csv" names a visible file inside the folder of records.
bool is_table_name(std::string_view table);

// Turns one run's Record calls into CSV, and hands that to a sink in large pieces.
class Recorder {
 public:
  Recorder(RecordSink sink, size_t scenario, int replication);

  void add(std::string_view table, double time, std::string_view process,
           std::span<const RecordCell> cells);
  void flush();

 private:
  struct Table {
    std::vector<std::string> columns;
    RecordRows pending;
  };

  Table& table_for(std::string_view name, std::span<const RecordCell> cells);
  void flush(Table& table);

  RecordSink sink_;
  std::string row_start_;
  std::map<std::string, Table, std::less<>> tables_;
};

}  // namespace csim::model
