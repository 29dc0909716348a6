#include <bit>

#include "csim/lang/statistics.h"
#include "statistics/bins.h"

namespace csim::lang {
namespace {

// The report's number for a series that shows a table.
constexpr int kTableFunction = -2;

template <class T, class... Arguments>
Handle<T> make(OptionalName name, Arguments&&... arguments) {
  T& made = layer<Statistics>().make<T>(std::forward<Arguments>(arguments)...);
  made.name_once(name);
  return Handle<T>(made);
}

Measure::Kind kind_in(int flags) {
  const int kind = flags & (SEQUENCE | FUNCTION | HISTOGRAM);
  if (kind != SEQUENCE && kind != FUNCTION) {
    fail("statistic-argument", "the kind must be either SEQUENCE or FUNCTION");
  }
  return kind == SEQUENCE ? Measure::Kind::kSequence : Measure::Kind::kLevel;
}

ChartStyle style_of(int flags, OptionalName x_text = {}, OptionalName y_text = {}) {
  if (std::popcount(static_cast<unsigned>(flags & ChartStyle::kViews)) > 1) {
    fail("statistic-argument",
         "a histogram takes only one of ABSOLUTE, RELATIVE, DENSITY, DISTRIBUTION and "
         "COMPLEMENTARY");
  }
  return {flags & ~(SEQUENCE | FUNCTION), std::string(x_text.text), std::string(y_text.text)};
}

Series::Mode mode_of(int function) {
  switch (function) {
    case SEQUENCE:
      return Series::Mode::kSequenceMean;
    case FUNCTION:
      return Series::Mode::kLevelMean;
    case HISTOGRAM:
      return Series::Mode::kCounts;
    case kTableFunction:
      return Series::Mode::kTable;
    default:
      return Series::Mode::kValues;
  }
}

}  // namespace

MomentType NewMoment(int kind, OptionalName name) {
  return make<MomentRecord>(name, kind_in(kind));
}

HistogramType NewHistogram(int kind, OptionalName name) {
  const HistogramType made = make<MomentRecord>(name, kind_in(kind), true);
  made->style = style_of(kind);
  return made;
}

HistogramType NewHistogram(int kind, double width, long bins, OptionalName name) {
  Bins::check(width, bins);
  const HistogramType made = NewHistogram(kind, name);
  made->bin_width = width;
  made->bin_count = bins;
  return made;
}

HistogramType NewHistogramGraphik(int attributes, OptionalName x_text, OptionalName y_text,
                                  double width, long bins, int kind, int batch_size,
                                  OptionalName name) {
  const HistogramType made = NewHistogram(kind, width, bins, name);
  made->style = style_of(attributes | kind, x_text, y_text);
  made->batch_size = batch_size;
  return made;
}

StationType NewStation(OptionalName name) { return make<Station>(name); }

TimeSeriesType NewTimeSeries(int attributes, OptionalName x_text, OptionalName y_text, long length,
                             int function, OptionalName name) {
  const Series::Mode mode = mode_of(function);
  return make<Series>(name, style_of(attributes, x_text, y_text), length, mode,
                      mode == Series::Mode::kValues ? function : 1);
}

}  // namespace csim::lang
