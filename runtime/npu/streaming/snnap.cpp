#include <accept/npu_backend.h>
#include <accept/runtime.h>
#include <snnap.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace {

constexpr size_t kFloats = SNNAP_BUFFER_BYTES / sizeof(float);

struct Buffer {
  accept_network network;
  size_t capacity;  // in rows
  alignas(8) float in[kFloats];
  alignas(8) float out[kFloats];

  void run(size_t rows) { accept_npu_run(&network, in, out, rows); }
};

enum class Turn { kUninitialised, kWrite, kSend, kRead };

Buffer buffer;
Turn turn = Turn::kUninitialised;

// Some of SNNAP's programs never call snnap_init.
Turn current_turn() {
  if (turn == Turn::kUninitialised) snnap_init();
  return turn;
}

void require_turn(Turn wanted, const char* call) {
  constexpr const char* kNextCall[] = {"snnap_init", "snnap_writebuf", "snnap_sendbuf", "snnap_consumebuf"};
  if (current_turn() != wanted)
    accept_fail("%s was called before %s.", call, kNextCall[static_cast<int>(turn)]);
}

}  // namespace

// One block from malloc, because SNNAP's programs may end a stream with free().
struct snnap_stream {
  Buffer buffer;
  size_t rows;
  void (*callback)(const volatile void*);
};

void snnap_init() {
  const accept_mlp* mlp = nullptr;
  const size_t count = accept_npu_attached(&mlp);
  if (count == 0) accept_fail("snnap_init found no trained network. Link one from accept_add_network.");
  if (count > 1) accept_fail("snnap_init found several networks. Choose one with snnap_use in its place.");
  const accept_network network{mlp->inputs, mlp->outputs, mlp};
  snnap_use(&network);
}

void snnap_use(const accept_network* network) {
  buffer = {*network, kFloats / std::max(network->inputs, network->outputs), {}, {}};
  if (buffer.capacity == 0) {
    accept_fail("A row of the network %s is larger than SNNAP's buffers of %d bytes. Use accept_npu_run.",
                network->mlp->name, SNNAP_BUFFER_BYTES);
  }
  turn = Turn::kWrite;
}

bool snnap_canwrite() { return current_turn() == Turn::kWrite; }
bool snnap_canread() { return turn == Turn::kRead; }

volatile void* snnap_writebuf() {
  if (turn != Turn::kSend) require_turn(Turn::kWrite, __func__);
  turn = Turn::kSend;
  return buffer.in;
}

void snnap_sendbuf() {
  require_turn(Turn::kSend, __func__);
  buffer.run(buffer.capacity);
  turn = Turn::kRead;
}

void snnap_block() {
  if (turn == Turn::kSend) snnap_sendbuf();
  require_turn(Turn::kRead, __func__);
}

const volatile void* snnap_readbuf() {
  require_turn(Turn::kRead, __func__);
  return buffer.out;
}

void snnap_consumebuf() {
  require_turn(Turn::kRead, __func__);
  turn = Turn::kWrite;
}

snnap_stream_t snnap_stream_new(unsigned in_bytes, unsigned out_bytes,
                                void (*callback)(const volatile void*)) {
  current_turn();
  const auto wanted_in = static_cast<unsigned>(buffer.network.inputs * sizeof(float));
  const auto wanted_out = static_cast<unsigned>(buffer.network.outputs * sizeof(float));
  if (in_bytes != wanted_in || out_bytes != wanted_out) {
    accept_fail(
        "snnap_stream_new was given rows of %u and %u bytes, but the network %s takes %u and gives %u.",
        in_bytes, out_bytes, buffer.network.mlp->name, wanted_in, wanted_out);
  }
  auto* stream = static_cast<snnap_stream*>(std::malloc(sizeof(snnap_stream)));
  if (stream == nullptr) accept_fail("snnap_stream_new ran out of memory.");
  *stream = {buffer, 0, callback};
  return stream;
}

volatile void* snnap_stream_write(snnap_stream_t stream) {
  return stream->buffer.in + stream->rows * stream->buffer.network.inputs;
}

void snnap_stream_send(snnap_stream_t stream) {
  if (++stream->rows == stream->buffer.capacity) snnap_stream_barrier(stream);
}

void snnap_stream_put(snnap_stream_t stream, const void* data) {
  std::memcpy(const_cast<void*>(snnap_stream_write(stream)), data,
              stream->buffer.network.inputs * sizeof(float));
  snnap_stream_send(stream);
}

void snnap_stream_barrier(snnap_stream_t stream) {
  const size_t rows = stream->rows;
  stream->rows = 0;
  stream->buffer.run(rows);
  for (size_t row = 0; row < rows; ++row) {
    stream->callback(stream->buffer.out + row * stream->buffer.network.outputs);
  }
}

void snnap_stream_free(snnap_stream_t stream) {
  snnap_stream_barrier(stream);
  std::free(stream);
}
