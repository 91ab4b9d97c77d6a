// TI's intrinsics. With an argument, it times a delay of that many cycles.
#include <accept/roi.h>
#include <msp430.h>
#include <stdlib.h>

static volatile unsigned cause = 4;

__attribute__((interrupt(PORT1_VECTOR))) void on_port(void) {
  if (__even_in_range(cause, 16) == 4) __bic_SR_register_on_exit(SCG0);
  __bis_SR_register_on_exit(V);
}

// The simulator has no port to raise the interrupt, so this enters the handler as the CPU would.
static unsigned status_after_handler(void) {
  unsigned status;
  __asm__ volatile("push #1f\n push %1\n br #on_port\n1: mov r2, %0"
                   : "=r"(status)
                   : "r"(SCG0 | GIE)
                   : "memory");
  return status;
}

int main(int argc, char** argv) {
  if (argc == 1) return status_after_handler() != (V | GIE);
  const unsigned long cycles = strtoul(argv[1], NULL, 10);
  accept_roi_begin();
  __delay_cycles(cycles);
  accept_roi_end();
}
