// A program with sections and a handler of its own, as firmware has.
#include <msp430.h>

#ifndef SIZE
#define SIZE 2
#endif

static volatile char room[SIZE];
__attribute__((section("KEPT"))) static volatile int kept = 5;
__attribute__((section("TABLE"))) static const int table[] = {1, 2, 3};

__attribute__((interrupt(TIMER0_A0_VECTOR))) void on_timer(void) { ++kept; }

int main(void) { return room[SIZE - 1] + table[kept - 4] - 2; }
