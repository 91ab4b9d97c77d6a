// The heap is all of DDR that is left: a low part between the program and DATA, and a high part after the
// block.
#include <malloc.h>

#include <cerrno>
#include <cstdlib>

#include "zynq/zynq.hpp"

namespace Accept::zynq {
namespace {

std::uint32_t next, limit;

}  // namespace

void start_heap() {
  constexpr std::uint32_t kSlack = 16 << 10;
  next = (address_of(_end) + 0xFFF) & ~0xFFF;
  limit = block::kProgramLimit;
  // malloc() only ever asks for more, so it has to own the low part before it moves on to the high one.
  void* volatile low = limit - next > kSlack ? std::malloc(limit - next - kSlack) : nullptr;
  next = run().end + block::kConsoleBufferSize;
  limit = run().ddr_size;
  void* volatile high = std::malloc(2 * kSlack);
  std::free(high);
  std::free(low);
}

}  // namespace Accept::zynq

extern "C" void* _sbrk(std::ptrdiff_t increment) {
  using namespace Accept::zynq;
  if (increment > 0 && static_cast<std::uint32_t>(increment) > limit - next) {
    errno = ENOMEM;
    return reinterpret_cast<void*>(-1);
  }
  next += increment;
  return at<void>(next - increment);
}

// newlib's aligned_alloc() calls this and does not define it.
extern "C" __attribute__((weak)) int posix_memalign(void** memory, std::size_t alignment, std::size_t size) {
  if (alignment & (alignment - 1)) return EINVAL;
  void* const aligned = memalign(alignment, size);
  if (!aligned) return ENOMEM;
  *memory = aligned;
  return 0;
}
