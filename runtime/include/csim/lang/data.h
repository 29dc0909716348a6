#pragma once

#include "csim/data.h"

namespace csim::lang {

inline std::vector<double> ReadColumn(const std::string& path, const std::string& header) {
  return csv::read_column(path, header);
}

}  // namespace csim::lang
