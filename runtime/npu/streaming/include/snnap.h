// The calls of SNNAP's C library, over any back end. Link Accept::snnap and a network.
// Rows are floats. Each buffer is computed as it is sent, and a call out of turn fails the run.
#pragma once

#include <accept/npu.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SNNAP_BUFFER_BYTES 512

// Starts afresh with the program's only network.
void snnap_init(void);

// In place of snnap_init, for a program with several networks. Open streams keep the one they began with.
void snnap_use(const accept_network* network);

// Streams gather rows into buffers. The callback gets each row's outputs, in order, during a later
// snnap_stream_send or snnap_stream_barrier.
typedef struct snnap_stream* snnap_stream_t;
snnap_stream_t snnap_stream_new(unsigned in_bytes, unsigned out_bytes,
                                void (*callback)(const volatile void* outputs));
volatile void* snnap_stream_write(snnap_stream_t stream);        // where the next row goes
void snnap_stream_send(snnap_stream_t stream);                   // that row is complete
void snnap_stream_put(snnap_stream_t stream, const void* data);  // write, copy and send
void snnap_stream_barrier(snnap_stream_t stream);                // delivers all outputs so far
void snnap_stream_free(snnap_stream_t stream);                   // after a barrier of its own

// One buffer goes round: writebuf, sendbuf, block, readbuf, consumebuf. It holds as many rows as fit both
// ways.
bool snnap_canwrite(void);
volatile void* snnap_writebuf(void);
void snnap_sendbuf(void);
void snnap_block(void);
bool snnap_canread(void);
const volatile void* snnap_readbuf(void);
void snnap_consumebuf(void);

#ifdef __cplusplus
}
#endif
