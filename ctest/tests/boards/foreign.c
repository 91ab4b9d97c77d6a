// A program without Accept's runtime, as the old flow ran them: it prints DATA on UART1 as ps7_init left it.
void _start(void) {
  volatile unsigned* const uart = (volatile unsigned*)0xE0001000;
  for (const unsigned char* text = (const unsigned char*)0x08000000; *text; ++text) {
    while (uart[0x2C / 4] & 0x10) continue;
    uart[0x30 / 4] = *text;
  }
  for (;;) continue;
}
