#pragma once

#include <cmath>

#include "csim/lang/core.h"
#include "csim/measure.h"
#include "csim/series.h"
#include "csim/station.h"

namespace csim::lang {

// Kinds. They lie above the chart flags, and above any number of lines.
inline constexpr int SEQUENCE = 1 << 20;
inline constexpr int FUNCTION = 1 << 21;
inline constexpr int HISTOGRAM = 1 << 22;
inline constexpr int TIMESERIES = 1;

inline constexpr int BAR = ChartStyle::kBars;
inline constexpr int SEPARATEBARS = ChartStyle::kSeparateBars;
inline constexpr int BARVALUE = ChartStyle::kBarValues;
inline constexpr int DOTS = ChartStyle::kDots;
inline constexpr int LINE = ChartStyle::kLine;
inline constexpr int DOTSLINE = DOTS | LINE;
inline constexpr int HORIZGRID = ChartStyle::kHorizontalGrid;
inline constexpr int VERTGRID = ChartStyle::kVerticalGrid;
inline constexpr int LOGSCALE = ChartStyle::kLogScale;
inline constexpr int ABSOLUTE = ChartStyle::kCounts;
inline constexpr int RELATIVE = ChartStyle::kShares;
inline constexpr int DENSITY = ChartStyle::kDensity;
inline constexpr int DISTRIBUTION = ChartStyle::kDistribution;
inline constexpr int COMPLEMENTARY = ChartStyle::kComplement;
inline constexpr int NOOVERFLOW = ChartStyle::kNoOverflow;
inline constexpr int CONFIDENCE = ChartStyle::kIntervals;

// A Measure with its settings under the language's names.
struct MomentRecord final : Measure {
  using Measure::Measure;

  BatchSize& Max_Values_in_Batch = batch_size;
  long& BatchNumber = batch_number;
  double& TableScale = bin_width;
  long& TableLength = bin_count;
};

using MomentType = Handle<MomentRecord>;
using HistogramType = MomentType;
using StationType = Handle<Station>;
using TimeSeriesType = Handle<Series>;

MomentType NewMoment(int kind, OptionalName name = {});
HistogramType NewHistogram(int kind, OptionalName name = {});
HistogramType NewHistogram(int kind, double width, long bins, OptionalName name = {});
HistogramType NewHistogramGraphik(int attributes, OptionalName x_text, OptionalName y_text,
                                  double width, long bins, int kind, int batch_size,
                                  OptionalName name = {});
StationType NewStation(OptionalName name = {});
TimeSeriesType NewTimeSeries(int attributes, OptionalName x_text, OptionalName y_text, long length,
                             int function, OptionalName name = {});

inline void Moment(MomentType m, double x) { m->add(simulation.now(), x); }
inline void Histogram(HistogramType h, double x) { h->add(simulation.now(), x); }
inline void Accumulate(MomentType m, double dx) { m->change(simulation.now(), dx); }

inline double Moment1(MomentType m) { return m->summary(simulation.now()).mean(); }
inline double Mean(MomentType m) { return Moment1(m); }
inline double Moment2(MomentType m) { return m->summary(simulation.now()).mean_square(); }
inline double Variance(MomentType m) { return m->variance(simulation.now()); }
inline double StandardDeviation(MomentType m) { return std::sqrt(Variance(m)); }
inline double SCV(MomentType m) { return Variance(m) / (Mean(m) * Mean(m)); }
inline double Minimum(MomentType m) { return m->summary(simulation.now()).minimum(); }
inline double Maximum(MomentType m) { return m->summary(simulation.now()).maximum(); }
inline long Count(MomentType m) { return m->count(); }
inline double ConfidenceInterval(MomentType m, double confidence = 0.95) {
  return m->half_width(simulation.now(), confidence);
}
inline double Quantile(HistogramType h, double q) { return h->quantile(simulation.now(), q); }
void HistogramOutput(HistogramType histogram);

inline void StationIn(StationType s, long count) { s->enter(simulation.now(), count); }
inline void StationOut(StationType s, long count, double sojourn) {
  s->leave(simulation.now(), count, sojourn);
}
inline double Moment1(StationType s) { return s->population(simulation.now()).mean(); }
inline double Mean(StationType s) { return Moment1(s); }
inline double Moment2(StationType s) { return s->population(simulation.now()).mean_square(); }
inline double SojournTime(StationType s) { return s->mean_sojourn(); }
inline double Throughput(StationType s) { return s->throughput(simulation.now()); }
inline double Utilization(StationType s) { return s->utilization(simulation.now()); }
inline double ServiceRate(StationType s) { return s->service_rate(simulation.now()); }
inline long Residual(StationType s) { return s->present(); }

inline void ClearMoment(MomentType m) { m->clear(simulation.now()); }
inline void ClearStation(StationType s) { s->clear(simulation.now()); }
inline void ClearStatistics() { layer<Statistics>().clear(); }

inline void TimeSeries(TimeSeriesType s, double x) { s->add(simulation.now(), x); }
inline void TimeSeriesIndex(TimeSeriesType s, long index, double x) {
  s->set(simulation.now(), index, x);
}

}  // namespace csim::lang
