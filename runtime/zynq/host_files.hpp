// The host's files, which a plain test uses in place of those in RAM. Failure is -1, with errno set.
#pragma once

#include <sys/stat.h>

#include "zynq/host_requests.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq::host {

inline bool serves_files() { return run().uses_host_files != 0; }

// Writes go to the host at once, so that a crash loses none. Reads fetch more than they need.
class File {
 public:
  int open(const char* path, int flags, int mode);
  void close();
  int read(std::size_t position, char* bytes, std::size_t size);
  void write(std::size_t position, const char* bytes, std::size_t size);
  int truncate(std::size_t size);
  int set_mode(mode_t mode) const;
  int describe(struct stat* status) const;

 private:
  int fetch(std::size_t position);
  void forget_fetched_bytes() const;

  std::uint32_t handle_;
  std::uint64_t id_;
  File* next_open_;

  const char* fetched_;  // In `buffer_`, or among the inputs.
  std::size_t fetched_from_, fetched_size_;
  bool fetched_to_end_;
  char* buffer_;
  std::size_t capacity_;
};

int describe(const char* path, bool follow_link, struct stat* status);

// The runner's standard input. Others may read it after the program, so nothing is fetched ahead.
int read_input(char* bytes, std::size_t size);
int read_input_at(std::size_t position, char* bytes, std::size_t size);
int seek_input(off_t offset, int origin);
int describe_input(struct stat* status);

// To the console, unless the runner's standard error is another file than its standard output.
void write_error(const char* bytes, std::size_t size);

}  // namespace Accept::zynq::host
