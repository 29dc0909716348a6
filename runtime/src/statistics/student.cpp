#include "statistics/student.h"

#include <boost/math/distributions/students_t.hpp>

namespace csim {

double student_t_quantile(double probability, double degrees_of_freedom) {
  namespace policies = boost::math::policies;
  // Working in long double would take several times as long.
  using InDoubles = policies::policy<policies::promote_double<false>>;
  return quantile(boost::math::students_t_distribution<double, InDoubles>(degrees_of_freedom),
                  probability);
}

double student_factor(double count, double confidence) {
  if (count < 2) return kNoData;
  return -student_t_quantile((1 - confidence) / 2, count - 1) / std::sqrt(count);
}

double student_half_width(const Summary& values, double confidence) {
  return student_factor(values.weight(), confidence) * std::sqrt(values.sample_variance());
}

}  // namespace csim
