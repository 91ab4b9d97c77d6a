// Tells from an accelerometer's samples whether its wearer rests, walks, runs or cycles. The samples are made
// from a seed. All arithmetic has a stated width, so a 16-bit chip prints what a desktop does.
#include <accept/roi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Perforates the loops over a window: only every STRIDE-th sample is read.
#ifndef STRIDE
#define STRIDE 1
#endif

enum { kAxes = 3, kWindow = 64, kWindows = 60, kActivities = 4, kFeatures = 2 * kAxes };

typedef struct {
  const char* name;
  int16_t gravity[kAxes];  // In 1/256 g.
  int16_t swing[kAxes];
  int16_t pace;  // In 1/256 of a stride each sample.
} Activity;

static const Activity kKnown[kActivities] = {
    {"resting", {10, 20, 250}, {6, 6, 6}, 3},
    {"walking", {20, 30, 245}, {36, 24, 60}, 9},
    {"running", {35, 30, 240}, {60, 40, 110}, 15},
    {"cycling", {55, 25, 238}, {44, 20, 36}, 7},
};

static int16_t window[kWindow][kAxes];
static uint32_t state;

// From -limit to limit.
static int16_t noise(int16_t limit) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return (int16_t)((int16_t)((uint16_t)state % (uint16_t)(2 * limit + 1)) - limit);
}

// A triangle wave on each axis, with a posture and a vigour that differ from window to window.
static void sense(const Activity* activity) {
  for (int axis = 0; axis < kAxes; ++axis) {
    const int tilt = noise(12), swing = activity->swing[axis] + noise((int16_t)(activity->swing[axis] / 3));
    int phase = noise(127);
    for (int i = 0; i < kWindow; ++i) {
      phase = (phase + activity->pace) & 255;
      const int wave = abs(phase - 128) - 64;
      window[i][axis] = (int16_t)(activity->gravity[axis] + tilt + wave * swing / 64 + noise(24));
    }
  }
}

// Each axis's mean, and its mean distance from that.
static void find_features(int16_t features[kFeatures]) {
  enum { kRead = (kWindow + STRIDE - 1) / STRIDE };
  for (int axis = 0; axis < kAxes; ++axis) {
    int32_t sum = 0, spread = 0;
    for (int i = 0; i < kWindow; i += STRIDE) sum += window[i][axis];
    const int16_t mean = (int16_t)(sum / kRead);
    for (int i = 0; i < kWindow; i += STRIDE) spread += abs(window[i][axis] - mean);
    features[axis] = mean;
    features[kAxes + axis] = (int16_t)(spread / kRead);
  }
}

// The activity whose typical features are nearest. A triangle wave's mean distance is half its swing.
static int classify(const int16_t features[kFeatures]) {
  int best = 0, least = INT16_MAX;
  for (int i = 0; i < kActivities; ++i) {
    int distance = 0;
    for (int axis = 0; axis < kAxes; ++axis) {
      distance += abs(features[axis] - kKnown[i].gravity[axis]);
      distance += abs(2 * features[kAxes + axis] - kKnown[i].swing[axis] - 12);
    }
    if (distance >= least) continue;
    least = distance;
    best = i;
  }
  return best;
}

int main(int argc, char** argv) {
  state = argc == 2 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
  if (state == 0) {
    fputs("usage: activity SEED, where SEED is a positive number\n", stderr);
    return EXIT_FAILURE;
  }
  for (int i = 0; i < kWindows; ++i) {
    sense(&kKnown[(noise(100) + 100) % kActivities]);
    int16_t features[kFeatures];
    accept_roi_begin();
    find_features(features);
    const int activity = classify(features);
    accept_roi_end();
    puts(kKnown[activity].name);
  }
  return EXIT_SUCCESS;
}
