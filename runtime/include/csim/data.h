#pragma once

#include <string>
#include <vector>

namespace csim::csv {

// The numbers below `header` in a CSV file. Fails, with file and line, on anything else.
std::vector<double> read_column(const std::string& path, const std::string& header);

}  // namespace csim::csv
