#include <accept/runtime.h>

// A shared library's destructors run after all of the program's.
__attribute__((destructor)) static void report(void) { accept_report_counter("late", 2); }
