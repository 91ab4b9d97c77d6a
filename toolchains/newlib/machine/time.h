// clock() counts microseconds. newlib's hundredths of a second would time most benchmarks as 0.
#pragma once

#define _CLOCKS_PER_SEC_ 1000000
