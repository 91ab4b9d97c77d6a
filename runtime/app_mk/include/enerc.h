// ACCEPT's annotations, so that its programs build unchanged. Only the region markers have an effect.
#pragma once

#include <accept/roi.h>

#define APPROX
#define ENDORSE(expression) (expression)
#define DEDORSE(expression) (expression)
