// newlib's system() links, and then only returns -1. This one takes its place and does not link, so that
// configure checks say no.
#include <stdlib.h>

extern "C" {

int system_needs_a_shell_which_the_zynq_lacks();

[[gnu::weak]] int system(const char*) { return system_needs_a_shell_which_the_zynq_lacks(); }
}
