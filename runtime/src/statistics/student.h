#pragma once

#include "csim/summary.h"

namespace csim {

// The value below which Student's t distribution has `probability`, which lies in (0, 1).
double student_t_quantile(double probability, double degrees_of_freedom);

// The half-width of a mean's interval, for `count` values with a standard deviation of 1.
// NaN for fewer than two values.
double student_factor(double count, double confidence);

// Half the width of the interval that holds the mean of independent `values` with `confidence`.
// NaN for fewer than two values.
double student_half_width(const Summary& values, double confidence);

}  // namespace csim
