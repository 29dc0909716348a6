#include "model/records.h"

#include <algorithm>

#include "csim/error.h"
#include "model/text.h"

namespace csim::model {
namespace {

constexpr size_t kPieceSize = size_t{1} << 18;
constexpr size_t kMaxTableName = 250;  // a file's name has at most 255 bytes

std::vector<std::string> columns_of(std::span<const RecordCell> cells) {
  std::vector<std::string> columns;
  for (const RecordCell& cell : cells) columns.emplace_back(cell.column);
  return columns;
}

void append_cell(std::string& row, const RecordCell& cell) {
  switch (cell.kind) {
    case RecordCell::Kind::kText:
      append_csv_text(row, cell.text);
      break;
    case RecordCell::Kind::kReal:
      append_csv_number(row, cell.real);
      break;
    case RecordCell::Kind::kSigned:
      row += std::to_string(cell.integer);
      break;
    case RecordCell::Kind::kUnsigned:
      row += std::to_string(static_cast<unsigned long long>(cell.integer));
      break;
  }
}

}  // namespace

bool is_table_name(std::string_view table) {
  return !table.empty() && table.size() <= kMaxTableName && table.front() != '.' &&
         table.find_first_of(std::string_view("/\0", 2)) == std::string_view::npos;
}

Recorder::Recorder(RecordSink sink, size_t scenario, int replication)
    : sink_(std::move(sink)),
      row_start_(std::to_string(scenario) + "," + std::to_string(replication) + ",") {}

Recorder::Table& Recorder::table_for(std::string_view name, std::span<const RecordCell> cells) {
  if (const auto known = tables_.find(name); known != tables_.end()) {
    const std::vector<std::string>& columns = known->second.columns;
    if (!std::ranges::equal(columns, cells, {}, {}, &RecordCell::column)) {
      fail("record-columns", "the table " + in_quotes(name) + " has the columns (" +
                                 joined(columns, ", ") + "), but this row has (" +
                                 joined(columns_of(cells), ", ") + ")");
    }
    return known->second;
  }
  if (!is_table_name(name)) {
    fail("record-name", in_quotes(name) + " cannot name a table: it becomes a file's name, so it " +
                            "has 1 to " + std::to_string(kMaxTableName) +
                            " bytes, no '/', and no '.' in front");
  }
  Table& table = tables_[std::string(name)];
  table.columns = columns_of(cells);
  std::vector<std::string> headings{"scenario", "replication", "time", "process"};
  headings.insert(headings.end(), table.columns.begin(), table.columns.end());
  table.pending = {std::string(name), csv_header(headings), ""};
  return table;
}

void Recorder::add(std::string_view table_name, double time, std::string_view process,
                   std::span<const RecordCell> cells) {
  Table& table = table_for(table_name, cells);
  std::string& rows = table.pending.rows;
  rows += row_start_;
  append_csv_number(rows, time);
  rows += ',';
  append_csv_text(rows, process);
  for (const RecordCell& cell : cells) {
    rows += ',';
    append_cell(rows, cell);
  }
  rows += '\n';
  if (rows.size() >= kPieceSize) flush(table);
}

void Recorder::flush(Table& table) {
  if (!table.pending.rows.empty()) sink_(table.pending);
  table.pending.rows.clear();
}

void Recorder::flush() {
  for (auto& [name, table] : tables_) flush(table);
}

}  // namespace csim::model
