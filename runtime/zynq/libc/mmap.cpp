// A mapping is a block of the heap whose pages the MMU protects. It is freed once all of them are unmapped.
#include <malloc.h>
#include <sys/mman.h>

#include <cstdio>
#include <cstring>

#include "zynq/zynq.hpp"

extern "C" void accept_write_back_caches();
extern "C" int _read(int fd, void* buffer, std::size_t size);
extern "C" off_t _lseek(int fd, off_t offset, int origin);

using namespace Accept::zynq;

namespace {

constexpr std::uint32_t kPageSize = 4096, kTableSize = 1024;

// Bits of a page's descriptor. The MMU ignores the rest of one that is not valid, so kUnmapped is ours.
constexpr std::uint32_t kValid = 0x002, kReadOnly = 0x200, kUnmapped = 0x800;

struct Mapping {
  std::uint32_t begin, end;
  std::uint32_t mapped_size;
  bool is_shared_file;
  Mapping* next;
};
Mapping* mappings;

volatile std::uint32_t& section_descriptor(std::uint32_t address) {
  std::uint32_t table = 0;
  asm volatile("mrc p15, 0, %0, c2, c0, 0" : "=r"(table));
  return reg((table & ~0x3FFF) + (address >> 20) * 4);
}

// Maps the MiB around an address in pages, with the attributes that it had.
bool split_section(std::uint32_t address) {
  const std::uint32_t section = section_descriptor(address);
  if ((section & 3) == 1) return true;
  const std::uint32_t table = address_of(memalign(kTableSize, kTableSize));
  if (!table) return false;
  const std::uint32_t first = (section & 0xFFF0000C) | (section >> 6 & 0x7F0) | kValid;
  for (std::uint32_t i = 0; i < kTableSize / 4; ++i) reg(table + i * 4) = first + i * kPageSize;
  accept_write_back_caches();
  section_descriptor(address) = table | (section & 0x1E0) | 1;
  return true;
}

volatile std::uint32_t& page_descriptor(std::uint32_t page) {
  return reg((section_descriptor(page) & ~(kTableSize - 1)) + (page >> 12 & 0xFF) * 4);
}

void set_pages(std::uint32_t begin, std::uint32_t end, std::uint32_t bits) {
  for (std::uint32_t page = begin; page < end; page += kPageSize) {
    page_descriptor(page) = (page_descriptor(page) & ~(kValid | kReadOnly | kUnmapped)) | bits;
  }
  accept_write_back_caches();
}

std::uint32_t bits_for(int protection) {
  return protection & PROT_WRITE ? kValid : protection & PROT_READ ? kValid | kReadOnly : 0;
}

// The link to the mapping in which this page is still mapped, or null.
Mapping** link_to(std::uint32_t page) {
  for (Mapping** link = &mappings; *link; link = &(*link)->next) {
    if (page >= (*link)->begin && page < (*link)->end)
      return page_descriptor(page) & kUnmapped ? nullptr : link;
  }
  return nullptr;
}

// Code would need the instruction cache cleaned, and a write would never reach the file.
bool is_allowed(int protection, bool is_shared_file) {
  return !(protection & PROT_EXEC) && !(is_shared_file && (protection & PROT_WRITE));
}

bool is_range(const void* address, std::size_t size) {
  return address_of(address) % kPageSize == 0 && size <= -kPageSize - address_of(address);
}

bool read_into(char* memory, std::size_t size, int fd, off_t offset) {
  const off_t position = _lseek(fd, 0, SEEK_CUR);
  if (position < 0 && errno == ESPIPE) errno = ENODEV;
  if (position < 0 || _lseek(fd, offset, SEEK_SET) < 0) return false;
  int count = 0;
  for (std::size_t done = 0; done < size && (count = _read(fd, memory + done, size - done)) > 0;)
    done += count;
  _lseek(fd, position, SEEK_SET);
  return count >= 0;
}

void* map_failure(int code) { return at<void>(failure(code)); }

}  // namespace

extern "C" {

[[gnu::weak]] void* mmap(void*, std::size_t size, int protection, int flags, int fd, off_t offset) {
  const int sharing = flags & ~MAP_ANONYMOUS;
  if (size == 0 || offset % kPageSize != 0 || (sharing != MAP_SHARED && sharing != MAP_PRIVATE))
    return map_failure(EINVAL);
  if (!is_allowed(protection, flags == MAP_SHARED)) return map_failure(ENODEV);
  if (size > run().ddr_size) return map_failure(ENOMEM);

  size = (size + kPageSize - 1) & -kPageSize;
  auto* const memory = static_cast<char*>(memalign(kPageSize, size + sizeof(Mapping)));
  if (!memory) return map_failure(ENOMEM);
  const std::uint32_t begin = address_of(memory), end = begin + size;
  std::memset(memory, 0, size);
  bool is_ready = (flags & MAP_ANONYMOUS) || read_into(memory, size, fd, offset);
  for (std::uint32_t page = begin; is_ready && page < end; page += kPageSize) is_ready = split_section(page);
  if (!is_ready) {
    free(memory);
    return map_failure(errno);
  }
  *at<Mapping>(end) = {begin, end, size, flags == MAP_SHARED, mappings};
  mappings = at<Mapping>(end);
  set_pages(begin, end, bits_for(protection));
  return memory;
}

[[gnu::weak]] int mprotect(void* address, std::size_t size, int protection) {
  if (!is_range(address, size)) return failure(EINVAL);
  const std::uint32_t begin = address_of(address), end = begin + size;
  for (std::uint32_t page = begin; page < end; page += kPageSize) {
    Mapping** const link = link_to(page);
    if (!link) return failure(ENOMEM);
    if (!is_allowed(protection, (*link)->is_shared_file)) return failure(EACCES);
  }
  set_pages(begin, end, bits_for(protection));
  return 0;
}

[[gnu::weak]] int munmap(void* address, std::size_t size) {
  if (size == 0 || !is_range(address, size)) return failure(EINVAL);
  for (std::uint32_t page = address_of(address); page < address_of(address) + size; page += kPageSize) {
    Mapping** const link = link_to(page);
    if (!link) continue;
    Mapping& mapping = **link;
    page_descriptor(page) = (page_descriptor(page) & ~kValid) | kUnmapped;
    if ((mapping.mapped_size -= kPageSize) > 0) continue;
    *link = mapping.next;
    set_pages(mapping.begin, mapping.end, kValid);
    free(at<void>(mapping.begin));
  }
  accept_write_back_caches();
  return 0;
}
}
