#include "csim/measure.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "csim/error.h"
#include "statistics/bins.h"
#include "statistics/quantiles.h"
#include "statistics/refuse.h"
#include "statistics/student.h"

namespace csim {
namespace {

Bins bins_for(const Measure& settings) {
  Bins::check(settings.bin_width, settings.bin_count);
  const int first_batch =
      settings.batch_size.is_default() ? 1 : std::max<int>(settings.batch_size, 1);
  return {settings.bin_width, settings.bin_count, settings.is_level() ? 0.0 : first_batch};
}

}  // namespace

struct Measure::Distribution {
  // Made for the first weight, with the settings of that moment.
  std::optional<Bins> bins;
  double bin_width = 0;
  long bin_count = 0;
  Quantiles quantiles;

  [[gnu::cold, gnu::noinline]] void begin_bins(const Measure& settings) {
    bins = bins_for(settings);
    bin_width = settings.bin_width;
    bin_count = settings.bin_count;
  }
  [[gnu::always_inline]] void add(const Measure& settings, double value, double weight) {
    if (!bins) begin_bins(settings);
    bins->add(value, weight);
    quantiles.add(value, weight);
  }
};

Measure::Measure(Statistics& owner, Kind kind, bool is_histogram)
    : Statistic(owner, is_histogram ? "Histogram" : "Moment"),
      path_(kind == Kind::kLevel ? Path::kLevel : Path::kSequence),
      is_level_(kind == Kind::kLevel),
      level_(owner.now()),
      distribution_(is_histogram ? new Distribution : nullptr),
      batching_{owner.now()} {
  if (is_histogram) path_ = Path::kHistogram;
  if (!is_level_) return;
  level_.keep_batches();
  show_level(level_);
}

Measure::~Measure() = default;

void Measure::add_to_histogram(double now, double value) {
  if (std::isnan(value)) refuse_statistic("a histogram takes only numbers", kNoData);
  if (is_level_) {
    if (now > level_.since()) distribution_->add(*this, level_.value(), now - level_.since());
    set_level(now, value);
  } else {
    distribution_->add(*this, value, 1);
    observe(now, value);
  }
}

void Measure::clear(double now) {
  values_ = {};
  level_.clear(now);
  if (distribution_) *distribution_ = {};
  until_checkpoint_ = 1;
  checkpoint_ = 1;
  batching_ = {now};
  batch_number = std::min(batch_number, 0L);
}

void Measure::pass_checkpoint(double now) {
  ++checkpoint_;  // the very next value, unless a later one is found below
  until_checkpoint_ = 1;
  if (batching_.end == 0) begin_batch();
  const bool ends_batch = position() == batching_.end;
  if (!is_level_ && (ends_batch || position() >= batching_.doubling.next_boundary()))
    settle_values();
  if (ends_batch) {
    batching_.means.add(std::exchange(batching_.sum, 0) / batching_.size);
    batching_.end = 0;
    if (batch_number++ < 0) return clear(now);
  }
  const double next =
      is_level_ ? batching_.end : std::min(batching_.end, batching_.doubling.next_boundary());
  if (next <= checkpoint_) return;
  until_checkpoint_ = static_cast<long>(next - position());
  checkpoint_ = next;
}

// Called with the batch's first value already added.
void Measure::begin_batch() {
  if (batch_size < 1) refuse_statistic("Max_Values_in_Batch must be 1 or more", batch_size);
  if (batch_size != batching_.size) batching_.means.clear();
  batching_.size = batch_size;
  batching_.end = position() - 1 + batch_size;
}

// Hands the values since the last checkpoint to both kinds of batch.
void Measure::settle_values() {
  values_.set_weight(position());
  const double mean = values_.mean_since(batching_.at_checkpoint);
  batching_.sum += mean * (values_.weight() - batching_.at_checkpoint.weight());
  batching_.doubling.extend(position(), mean);
  if (position() >= batching_.recentre_at) {
    values_.recentre();
    batching_.recentre_at = 2 * position();
  }
  batching_.at_checkpoint = values_;
}

Summary Measure::summary(double now) const {
  if (batch_number < 0) return {};
  if (is_level_) return level_.summary(now);
  Summary counted = values_;
  counted.set_weight(position());
  return counted;
}

double Measure::variance(double now) const {
  return is_level_ ? summary(now).variance() : summary(now).sample_variance();
}

double Measure::half_width(double now, double confidence) const {
  if (!(0 < confidence && confidence < 1)) {
    refuse_statistic("a confidence level lies between 0 and 1, as 0.95 does", confidence);
  }
  if (batch_number < 0) return kNoData;
  if (is_level_) return student_half_width(level_.batches(now).means(), confidence);
  return student_half_width(
      batching_.size.is_default() ? batching_.doubling.means() : batching_.means.summary(),
      confidence);
}

const Measure::Distribution& Measure::distribution(const char* asked_for) const {
  if (!distribution_) {
    fail("not-a-histogram", std::string("a moment has no ") + asked_for +
                                "; make it with NewHistogram in place of NewMoment");
  }
  return *distribution_;
}

double Measure::quantile(double now, double share) const {
  const Quantiles& settled = distribution("quantiles").quantiles;
  if (!(0 <= share && share <= 1)) {
    refuse_statistic("a quantile's share lies from 0 to 1, as 0.95 does", share);
  }
  const Summary all = summary(now);
  if (all.weight() == 0 || share == 0) return all.minimum();
  if (share == 1) return all.maximum();
  if (!is_level_) return std::clamp(settled.at(share), all.minimum(), all.maximum());
  Quantiles current = settled;
  current.add(level_.value(), now - level_.since());
  return std::clamp(current.at(share), all.minimum(), all.maximum());
}

BinTable Measure::bin_table(double now) const {
  const Distribution& settled = distribution("bins");
  if (settled.bins && (settled.bin_width != bin_width || settled.bin_count != bin_count)) {
    fail("bins-changed",
         "TableScale or TableLength was changed after the histogram's first value; set them "
         "before it, or call ClearMoment");
  }
  if (summary(now).weight() == 0) return {};
  Bins current = settled.bins ? *settled.bins : bins_for(*this);
  if (is_level_ && now > level_.since()) current.add(level_.value(), now - level_.since());
  return current.table();
}

void Measure::report(Results& readings, double now) const {
  const Summary all = summary(now);
  readings.set("mean", all.mean());
  readings.set("sd", std::sqrt(variance(now)));
  readings.set("min", all.minimum());
  readings.set("max", all.maximum());
  if (!is_level_) {
    readings.set("count", all.weight());
    readings.set("sum", all.sum());
    readings.set("rate", ratio_or_no_data(all.weight(), now - batching_.started));
  }
  if (!distribution_) return;
  for (const int percent : {50, 90, 95, 99}) {
    readings.set('p' + std::to_string(percent), quantile(now, percent / 100.0));
  }
}

void Measure::refuse_change() {
  fail("not-a-level", "Accumulate changes a level; make it with FUNCTION in place of SEQUENCE");
}

}  // namespace csim
