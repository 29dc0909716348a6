#include "csim/data.h"
#include "csv/table_reader.h"

namespace csim::csv {

std::vector<double> read_column(const std::string& path, const std::string& header) {
  TableReader table(path, {&header, 1});
  const std::size_t column = table.column(header);
  std::vector<double> values;
  while (table.next_row()) values.push_back(table.number(column));
  return values;
}

}  // namespace csim::csv
