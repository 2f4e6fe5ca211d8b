#pragma once

// Explicit instantiations of function templates.

#define KIRAC_FOR_EACH_PRECISION(MACRO) MACRO(Double) MACRO(Single) MACRO(Half)

#define KIRAC_WITH_EACH_PRECISION(MACRO, P) MACRO(P, Double) MACRO(P, Single) MACRO(P, Half)

#define KIRAC_FOR_EACH_PRECISION_PAIR(MACRO)                                                                           \
  KIRAC_WITH_EACH_PRECISION(MACRO, Double)                                                                             \
  KIRAC_WITH_EACH_PRECISION(MACRO, Single) KIRAC_WITH_EACH_PRECISION(MACRO, Half)
