// Uses every call of SNNAP's C library. An argument asks for one misuse instead.
#include <snnap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : (printf("line %d: %s\n", __LINE__, #condition), exit(1)))

static int sent, received;

// Row n is (n / 256, 0), which every back end computes exactly.
static void write_row(volatile float* row) {
  row[0] = (float)(sent++ % 256) / 256;
  row[1] = 0;
}

static void receive(const volatile void* outputs) {
  const volatile float* row = outputs;
  const float expected = (float)(received++ % 256) / 256;
  CHECK(row[0] == expected && row[1] == expected + 1);
}

static void use_stream(void) {
  snnap_stream_t stream = snnap_stream_new(8, 8, receive);
  snnap_stream_barrier(stream);
  CHECK(received == 0);
  while (sent < 150) {
    write_row(snnap_stream_write(stream));
    snnap_stream_send(stream);
  }
  CHECK(received == 128);  // two buffers of 512 bytes
  snnap_stream_barrier(stream);
  CHECK(received == 150);
  while (sent < 250) {
    float row[2];
    write_row(row);
    snnap_stream_put(stream, row);
  }
  snnap_stream_free(stream);
  CHECK(received == 250);
}

static void use_buffer(void) {
  CHECK(snnap_canwrite() && !snnap_canread());
  volatile float* inputs = snnap_writebuf();
  for (int i = 0; i < 128; i += 2) write_row(inputs + i);
  snnap_sendbuf();
  CHECK(!snnap_canwrite());
  snnap_block();
  CHECK(snnap_canread());
  const volatile float* outputs = snnap_readbuf();
  for (int i = 0; i < 128; i += 2) receive(outputs + i);
  snnap_consumebuf();
}

int main(int argc, char** argv) {
  const char* misuse = argc > 1 ? argv[1] : "";
  if (strcmp(misuse, "no-init") != 0) snnap_init();
  if (strcmp(misuse, "wrong-size") == 0) snnap_stream_new(12, 8, receive);
  if (strcmp(misuse, "block-first") == 0) snnap_block();
  use_stream();
  use_buffer();
  use_buffer();
  return received != sent;
}
