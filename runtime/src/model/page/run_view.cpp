#include "model/page/run_view.h"

#include <algorithm>
#include <span>

#include "csim/measure.h"
#include "csim/series.h"
#include "model/page/flow_watcher.h"
#include "model/page/limits.h"

namespace csim::model {
namespace {

using Listing = std::vector<Statistics::Listed>;

size_t groups_of(size_t count, size_t most_groups) {
  return std::max<size_t>(1, (count + most_groups - 1) / most_groups);
}

void write_style(JsonWriter& out, const ChartStyle& style) {
  constexpr std::pair<ChartStyle::Flag, const char*> kFlagNames[] = {
      {ChartStyle::kBars, "bars"},
      {ChartStyle::kSeparateBars, "separateBars"},
      {ChartStyle::kBarValues, "barValues"},
      {ChartStyle::kDots, "dots"},
      {ChartStyle::kLine, "line"},
      {ChartStyle::kHorizontalGrid, "horizontalGrid"},
      {ChartStyle::kVerticalGrid, "verticalGrid"},
      {ChartStyle::kLogScale, "logScale"},
      {ChartStyle::kCounts, "counts"},
      {ChartStyle::kShares, "shares"},
      {ChartStyle::kDensity, "density"},
      {ChartStyle::kDistribution, "distribution"},
      {ChartStyle::kComplement, "complement"},
      {ChartStyle::kNoOverflow, "noOverflow"},
      {ChartStyle::kIntervals, "intervals"}};
  out.member("xText", clipped(style.x_text)).member("yText", clipped(style.y_text));
  out.key("flags").begin_array();
  for (const auto& [flag, name] : kFlagNames) {
    if (style.has(flag)) out.value(name);
  }
  out.end_array();
}

void write_level(JsonWriter& out, const Statistic& statistic, double now) {
  const Course history = statistic.shown_level()->history(now);
  const bool is_line = dynamic_cast<const ResourceStatistics*>(&statistic) != nullptr;
  out.member("isLine", is_line).member("origin", history.origin());
  out.member("width", history.width()).key("spans").begin_array();
  const auto write_span = [&](const Stretch& span) {
    out.row(span.mean(), span.extremes.least, span.extremes.greatest);
  };
  std::ranges::for_each(history.finished(), write_span);
  if (history.open().length > 0) write_span(history.open());
  out.end_array();
}

// Neighbouring bins as one. The interval of their joint share is not known.
void write_bins(JsonWriter& out, std::span<const BinTable::Row> bins) {
  double weight = 0;
  for (const BinTable::Row& bin : bins) weight += bin.weight;
  out.row(bins.front().from, bins.back().to, weight,
          bins.size() == 1 ? bins.front().share_half_width : kNoData,
          bins.back().distribution_half_width);
}

void write_histogram(JsonWriter& out, const Statistic& statistic, double now) {
  const auto& histogram = static_cast<const Measure&>(statistic);
  write_style(out, histogram.style);
  out.member("overTime", histogram.is_level());
  BinTable table;
  try {
    table = histogram.bin_table(now);
  } catch (const Error& error) {
    out.member("problem", error.message());  // a run that is fine without a page must not fail
  }
  out.key("bins").begin_array();
  if (const std::span<const BinTable::Row> rows = table.rows; !rows.empty()) {
    write_bins(out, rows.first(1));
    const size_t step = groups_of(rows.size() - 2, kMostChartedBins);
    for (size_t at = 1; at < rows.size() - 1; at += step) {
      write_bins(out, rows.subspan(at, std::min(step, rows.size() - 1 - at)));
    }
    write_bins(out, rows.last(1));
  }
  out.end_array();
}

// Of each `step` points, the lowest and the highest: so no peak is lost.
void write_line(JsonWriter& out, std::span<const Series::Point> points, size_t line, size_t step) {
  out.begin_array();
  for (size_t at = 0; at < points.size(); at += step) {
    const Series::Point* lowest = &points[at];
    const Series::Point* highest = lowest;
    for (const Series::Point& point : points.subspan(at, std::min(step, points.size() - at))) {
      const double value = point.values[line];
      if (std::isnan(value)) continue;
      if (!(value >= lowest->values[line])) lowest = &point;
      if (!(value <= highest->values[line])) highest = &point;
    }
    const auto [first, second] = std::minmax(lowest, highest);
    out.row(first->position, first->values[line]);
    if (second != first) out.row(second->position, second->values[line]);
  }
  out.end_array();
}

void write_series(JsonWriter& out, const Statistic& statistic, double /*now*/) {
  constexpr const char* kModeNames[] = {"values", "sequenceMean", "levelMean", "table", "counts"};
  const auto& series = static_cast<const Series&>(statistic);
  const std::vector<Series::Point> points = series.points();
  const size_t lines = std::min(series.lines(), kMostChartedLines);
  const bool fits = points.size() * lines <= kMostChartedValues;
  const size_t step = fits ? 1 : groups_of(points.size(), kMostChartedValues / lines / 2);
  write_style(out, series.style());
  out.member("mode", kModeNames[static_cast<size_t>(series.mode())]);
  out.member("thinned", !fits).member("linesLeftOut", series.lines() - lines);
  out.key("lines").begin_array();
  for (size_t line = 0; line < lines; ++line) write_line(out, points, line, step);
  out.end_array();
}

struct ChartKind {
  const char* name;
  bool (*suits)(const Statistic&);
  void (*write)(JsonWriter&, const Statistic&, double now);
};

constexpr ChartKind kChartKinds[] = {
    {"levels", [](const Statistic& it) { return it.shown_level() != nullptr; }, write_level},
    {"histograms",
     [](const Statistic& it) {
       const auto* measure = dynamic_cast<const Measure*>(&it);
       return measure != nullptr && measure->is_histogram();
     },
     write_histogram},
    {"series", [](const Statistic& it) { return dynamic_cast<const Series*>(&it) != nullptr; },
     write_series}};

void write_charts(JsonWriter& out, const ChartKind& kind, const Listing& listing, double now) {
  const size_t size_limit = out.size() + kMostChartBytes;
  size_t written = 0;
  size_t left_out = 0;
  out.key(kind.name).begin_object().key("charts").begin_array();
  for (const auto& [name, statistic] : listing) {
    if (!kind.suits(*statistic)) continue;
    const bool lacks_history =
        kind.write == write_level && !statistic->shown_level()->has_history();
    if (written == kMostCharts || out.size() > size_limit || lacks_history) {
      ++left_out;
      continue;
    }
    out.begin_object().member("name", clipped(name));
    kind.write(out, *statistic, now);
    out.end_object();
    ++written;
  }
  out.end_array().member("leftOut", left_out).end_object();
}

// For the means of a single run, which has no replications to take them from.
void write_batch_intervals(JsonWriter& out, const Listing& listing, double now) {
  const size_t size_limit = out.size() + kMostResultNameBytes;
  out.key("intervals").begin_array();
  for (const auto& [name, statistic] : listing) {
    const auto* measure = dynamic_cast<const Measure*>(statistic);
    if (measure == nullptr || out.size() > size_limit) continue;
    out.row(clipped(name + ".mean"), measure->half_width(now, 0.95));
  }
  out.end_array();
}

}  // namespace

void watch_for_page(Simulation& simulation) {
  simulation.layer<Statistics>().keep_histories(kMostHistories, kHistorySpans);
  simulation.layer<FlowWatcher>();
}

std::string run_view(Simulation& simulation) {
  const Listing listing = simulation.layer<Statistics>().listed();
  JsonWriter out;
  out.begin_object().member("now", simulation.now());
  write_batch_intervals(out, listing, simulation.now());
  for (const ChartKind& kind : kChartKinds) write_charts(out, kind, listing, simulation.now());
  simulation.layer<FlowWatcher>().write(out.key("flow"));
  return out.end_object().text();
}

}  // namespace csim::model
