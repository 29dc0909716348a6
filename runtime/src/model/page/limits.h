#pragma once

// What keeps a page under 5 MB and quick to open. The page says what it has left out.

#include <cstddef>
#include <string>
#include <string_view>

#include "text/utf8.h"

namespace csim::model {

// Charts of each kind: levels, histograms and series.
inline constexpr size_t kMostCharts = 40;
inline constexpr size_t kMostChartBytes = 500'000;
// A level's history has from half of so many spans to all of them.
inline constexpr size_t kHistorySpans = 400;
// Levels that are made after so many others keep no history. Not all get a chart: some end early.
inline constexpr size_t kMostHistories = 1000;
inline constexpr size_t kMostChartedBins = 500;
inline constexpr size_t kMostChartedLines = 16;
inline constexpr size_t kMostChartedValues = 4000;  // in all lines of a series together

// The names of results, and all scenarios' values of them.
inline constexpr size_t kMostResultNameBytes = 60'000;
inline constexpr size_t kMostScenarioBytes = 1'000'000;

// Processes of one type, or the queues or resources of one array, that are drawn one by one.
inline constexpr size_t kMostFamilyMembers = 12;
inline constexpr size_t kMostFlowNodes = 1000;
inline constexpr size_t kMostFlowEdges = 2000;
inline constexpr size_t kReplayEvents = 6000;

inline constexpr size_t kLongestPageText = 200;

// At most kLongestPageText bytes, and an ellipsis.
inline std::string clipped(std::string_view text) {
  if (text.size() <= kLongestPageText) return std::string(text);
  size_t size = kLongestPageText;
  while (size > 0 && csim::text::continues_character(text[size])) --size;
  return std::string(text.substr(0, size)) + "…";
}

}  // namespace csim::model
