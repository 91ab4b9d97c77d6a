#pragma once

#include "cpu/format.hpp"

struct NamedBuild {
  const char* name;
  Accept::simd::Build* run;
};

constexpr int kShapeCount = 7;
extern const NamedBuild neon_builds[kShapeCount], scalar_builds[kShapeCount];
