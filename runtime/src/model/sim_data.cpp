#include "model/sim_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>

#include "csim/lang/statistics.h"

namespace csim {
namespace {

[[noreturn]] void refuse_file(const std::string& path, int cause) {
  fail("histogram-file", "cannot write '" + path + "': " + std::generic_category().message(cause));
}

std::string table_text(const Measure& histogram, double now) {
  const BinTable table = histogram.bin_table(now);
  const Summary all = histogram.summary(now);
  std::string name = histogram.name().empty() ? "Histogram" : histogram.name();
  std::ranges::replace_if(name, [](unsigned char letter) { return letter < ' '; }, ' ');
  const char* weight = histogram.is_level() ? "time" : "count";
  std::string text = fmt::format(
      "# {}: {} {:.10g}, mean {:.6g} +- {:.6g}, sd {:.6g}, min {:.6g}, max {:.6g}\n"
      "# Half-widths are of 95% intervals. The complement has that of the distribution.\n"
      "from\tto\t{}\tdensity\tdensity_half_width\tdistribution\tcomplement\thalf_width\n",
      name, weight, all.weight(), all.mean(), histogram.half_width(now, 0.95),
      std::sqrt(histogram.variance(now)), all.minimum(), all.maximum(), weight);
  for (const BinTable::Row& row : table.rows) {
    const double width = std::isfinite(row.to - row.from) ? table.width : kNoData;
    text +=
        fmt::format("{:.15g}\t{:.15g}\t{:.10g}\t{:.6g}\t{:.6g}\t{:.6g}\t{:.6g}\t{:.6g}\n", row.from,
                    row.to, row.weight, row.share / width, row.share_half_width / width,
                    row.distribution, 1 - row.distribution, row.distribution_half_width);
  }
  return text;
}

}  // namespace

void (*histogram_sink)(const std::string&) = write_sim_data;

void write_sim_data(const std::string& contents) {
  static long number = 0;
  std::string path;
  std::FILE* file = nullptr;
  do {
    path = "SimData" + std::to_string(++number);
    file = std::fopen(path.c_str(), "wx");
  } while (file == nullptr && errno == EEXIST);
  if (file == nullptr) refuse_file(path, errno);
  const bool is_written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
  if (std::fclose(file) == 0 && is_written) return;
  const int cause = errno;
  std::error_code ignored;
  std::filesystem::remove(path, ignored);
  refuse_file(path, cause);
}

void lang::HistogramOutput(HistogramType histogram) {
  histogram_sink(table_text(*histogram, simulation.now()));
}

}  // namespace csim
