// Regions of interest: the parts of a program that are timed.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// A run's time is the sum over its regions. Regions may nest; only the outermost counts.
void accept_roi_begin(void);
void accept_roi_end(void);

#ifdef __cplusplus
}
#endif
