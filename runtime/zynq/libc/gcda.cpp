#include "zynq/libc/gcda.hpp"

#include <accept/runtime.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

namespace Accept::zynq {
namespace {

constexpr uint32_t kMagic = 0x67636461, kSummary = 0xA1000000, kFunction = 0x01000000, kCounts = 0x01A10000;

// A record is a tag, a length and its words. A function is a record of three words, and then one of counts.
constexpr size_t kAbsentFunctionSize = 2, kWordsBeforeCounts = 7;

void create_with_folders(const char* file) {
  char path[PATH_MAX];
  strlcpy(path, file, sizeof path);
  for (char* slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(path, 0777);
  }
  close(open(file, O_WRONLY | O_CREAT, 0666));
}

template <class Transfer>
bool transfer_all(Transfer transfer, int fd, const Words& words) {
  if (lseek(fd, 0, SEEK_SET) != 0) return false;
  char* const bytes = reinterpret_cast<char*>(words.data());
  for (size_t done = 0, size = words.size() * 4; done < size;) {
    const ssize_t count = transfer(fd, bytes + done, size - done);
    if (count <= 0) return false;
    done += count;
  }
  return true;
}

}  // namespace

uint32_t* Words::grow(size_t count) {
  if (size_ + count > capacity_) {
    capacity_ = 2 * (size_ + count);
    void* const grown = reallocarray(data_, capacity_, sizeof *data_);
    if (!grown) accept_fail("the heap has no room to write the coverage");
    data_ = static_cast<uint32_t*>(grown);
  }
  size_ += count;
  return data_ + size_ - count;
}

void Words::append(const void* words, size_t count) { memcpy(grow(count), words, count * sizeof *data_); }

Gcda::Gcda(const char* path, Unit unit, std::initializer_list<uint32_t> identity) : path_(path), unit_(unit) {
  words_.append({kMagic});
  words_.append(identity);
  words_.append({kSummary, 2 * unit_, 1, 0});  // The number of runs, and a sum that only the optimiser reads.
  header_size_ = words_.size();
}

void Gcda::add_function(uint32_t id, uint32_t line_checksum, uint32_t graph_checksum) {
  words_.append({kFunction, 3 * unit_, id, line_checksum, graph_checksum});
}

void Gcda::add_counts(const uint64_t* counts, uint32_t size) {
  words_.append({kCounts, 2 * size * unit_});
  words_.append(counts, 2 * size);
}

void Gcda::add_absent_function() { words_.append({kFunction, 0}); }

// 0 if no whole function starts there.
size_t Gcda::size_of_function(const Words& words, size_t start) const {
  const uint32_t* const function = words.data() + start;
  const size_t left = words.size() - start;
  if (left < kAbsentFunctionSize || function[0] != kFunction) return 0;
  if (function[1] == 0) return kAbsentFunctionSize;
  if (left < kWordsBeforeCounts) return 0;
  const size_t count_words = function[kWordsBeforeCounts - 1] / unit_;
  return count_words <= left - kWordsBeforeCounts ? kWordsBeforeCounts + count_words : 0;
}

bool Gcda::add_up(const Words& old, Words& sum) const {
  const size_t runs = header_size_ - 2;
  if (old.size() < header_size_ || memcmp(old.data(), words_.data(), runs * 4) != 0) return false;
  sum.append(old.data(), header_size_);
  ++sum.data()[runs];
  for (size_t our_start = header_size_, old_start = header_size_; our_start < words_.size();) {
    const uint32_t *const ours = words_.data() + our_start, *const theirs = old.data() + old_start;
    const size_t our_size = size_of_function(words_, our_start), old_size = size_of_function(old, old_start);
    if (old_size == 0) return false;
    if (our_size == kAbsentFunctionSize || old_size == kAbsentFunctionSize) {
      our_size > old_size ? sum.append(ours, our_size) : sum.append(theirs, old_size);
    } else {
      if (memcmp(ours, theirs, kWordsBeforeCounts * 4) != 0) return false;
      sum.append(ours, kWordsBeforeCounts);
      for (size_t i = kWordsBeforeCounts; i < our_size; i += 2) {
        const uint32_t low = ours[i] + theirs[i];
        sum.append({low, ours[i + 1] + theirs[i + 1] + (low < ours[i])});
      }
    }
    our_start += our_size;
    old_start += old_size;
  }
  return true;
}

void Gcda::save() const {
  // The host locks a .gcda file while it is open with exactly this flag, so that tests may run together.
  int fd = open(path_, O_RDWR);
  if (fd < 0 && errno == ENOENT) {
    create_with_folders(path_);
    fd = open(path_, O_RDWR);
  }
  const off_t old_bytes = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
  Words old, sum;
  if (old_bytes > 0) old.grow(old_bytes / 4);
  bool is_saved = old_bytes >= 0 && transfer_all(read, fd, old);
  if (!add_up(old, sum)) {
    sum.clear();
    sum.append(words_.data(), words_.size());
  }
  sum.append({0, 0});  // The end.
  const off_t bytes = static_cast<off_t>(sum.size()) * 4;
  is_saved = is_saved && transfer_all(write, fd, sum) && (old_bytes <= bytes || ftruncate(fd, bytes) == 0);
  if (!is_saved)
    dprintf(STDERR_FILENO, "profiling: %s: cannot write the counts: %s\n", path_, strerror(errno));
  if (fd >= 0) close(fd);
}

}  // namespace Accept::zynq
