#include "zynq/host_files.hpp"

#include <fcntl.h>

#include <cerrno>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "core/port.hpp"

namespace Accept::zynq::host {
namespace {

namespace protocol = file_protocol;

File* first_open;

std::size_t smaller(std::size_t a, std::size_t b) { return a < b ? a : b; }

std::uint32_t protocol_flags(int flags) {
  const auto bit = [](bool is_set, std::uint32_t value) { return is_set ? value : 0; };
  return bit((flags & O_ACCMODE) == O_WRONLY, protocol::kWriteOnly) |
         bit((flags & O_ACCMODE) == O_RDWR, protocol::kReadWrite) | bit(flags & O_APPEND, protocol::kAppend) |
         bit(flags & O_CREAT, protocol::kCreate) | bit(flags & O_TRUNC, protocol::kEmpty) |
         bit(flags & O_EXCL, protocol::kNew);
}

int ask_for_status(Request request, const char* path, struct stat* status) {
  protocol::Status found{};
  Answer answer{&found, sizeof found};
  if (ask(request, path, &answer) < 0) return -1;
  if (found.size > LONG_MAX) return failure(EOVERFLOW);
  *status = {};
  // Each of these two has only 16 bits.
  status->st_ino = static_cast<ino_t>(found.id);
  status->st_dev = static_cast<dev_t>(found.id >> 16 ^ found.id >> 32 ^ found.id >> 48);
  status->st_mode = found.mode;
  status->st_size = static_cast<off_t>(found.size);
  status->st_atime = found.read_at;
  status->st_mtime = status->st_ctime = found.written_at;
  status->st_nlink = 1;
  status->st_blksize = 4096;
  return 0;
}

int take_input(Operation operation, std::size_t position, char* bytes, std::size_t size) {
  const port::Wire clock_stands_still;
  const int errno_before = errno;
  std::size_t done = 0;
  while (done < size) {
    Answer answer{bytes + done, smaller(size - done, protocol::kMostBytes)};
    if (ask({operation, protocol::kStandardInput, answer.capacity, position + done}, wire::Bytes{}, &answer) <
        0) {
      if (done > 0) break;
      if (errno != EAGAIN) return -1;
      continue;
    }
    done += answer.size;
    if (answer.size < answer.capacity) break;
  }
  errno = errno_before;
  return static_cast<int>(done);
}

}  // namespace

int File::open(const char* path, int flags, int mode) {
  protocol::Status status{};
  Answer answer{&status, sizeof status};
  const int handle =
      ask({Operation::kOpen, 0, protocol_flags(flags), static_cast<std::uint32_t>(mode)}, path, &answer);
  if (handle < 0) return -1;
  *this = {};
  handle_ = handle;
  id_ = status.id;
  next_open_ = first_open;
  first_open = this;
  if (status.size > LONG_MAX) return close(), failure(EOVERFLOW);
  if (flags & O_TRUNC) forget_fetched_bytes();
  if (status.input > 0) {
    const block::File& input = at<const block::File>(run().files)[status.input - 1];
    fetched_ = at<const char>(input.data);
    fetched_size_ = input.size;
    fetched_to_end_ = true;
  }
  return 0;
}

void File::close() {
  ask({Operation::kClose, handle_});
  std::free(buffer_);
  File** link = &first_open;
  while (*link != this) link = &(*link)->next_open_;
  *link = next_open_;
}

// It fetches four times as much each time, for as long as the program reads straight on.
int File::fetch(std::size_t position) {
  constexpr std::size_t kLeast = 4 << 10, kMostOverUart = 16 << 10;
  const bool reads_on = fetched_size_ > 0 && !fetched_to_end_ && position == fetched_from_ + fetched_size_;
  const std::size_t size =
      reads_on ? smaller(4 * fetched_size_, run().answers_in_memory ? protocol::kMostBytes : kMostOverUart)
               : kLeast;
  if (char* const larger = size > capacity_ ? static_cast<char*>(std::malloc(size)) : nullptr) {
    std::free(buffer_);
    buffer_ = larger;
    capacity_ = size;
  }
  fetched_size_ = 0;
  if (!buffer_) return failure(ENOMEM);
  Answer answer{buffer_, smaller(size, capacity_)};
  if (ask({Operation::kRead, handle_, answer.capacity, position}, wire::Bytes{}, &answer) < 0) return -1;
  fetched_ = buffer_;
  fetched_from_ = position;
  fetched_size_ = answer.size;
  fetched_to_end_ = answer.size < answer.capacity;
  return 0;
}

int File::read(std::size_t position, char* bytes, std::size_t size) {
  std::size_t done = 0;
  while (done < size) {
    const std::size_t next = position + done;
    if (next - fetched_from_ >= fetched_size_ && fetch(next) < 0)
      return done > 0 ? static_cast<int>(done) : -1;
    const std::size_t offset = next - fetched_from_, count = smaller(size - done, fetched_size_ - offset);
    std::memcpy(bytes + done, fetched_ + offset, count);
    done += count;
    if (fetched_to_end_) break;
  }
  return static_cast<int>(done);
}

void File::write(std::size_t position, const char* bytes, std::size_t size) {
  forget_fetched_bytes();
  for (std::size_t done = 0; done < size; done += protocol::kMostBytes) {
    ask({Operation::kWrite, handle_, 0, position + done},
        wire::Bytes{bytes + done, smaller(size - done, protocol::kMostBytes)});
  }
}

int File::truncate(std::size_t size) {
  forget_fetched_bytes();
  return ask({Operation::kTruncate, handle_, 0, size});
}

int File::set_mode(mode_t mode) const { return ask({Operation::kSetModeOfOpenFile, handle_, mode}); }

int File::describe(struct stat* status) const {
  return ask_for_status({Operation::kStatOpenFile, handle_}, "", status);
}

// The program may have the file open more than once.
void File::forget_fetched_bytes() const {
  for (File* file = first_open; file; file = file->next_open_) {
    if (file->id_ == id_) file->fetched_size_ = 0;
  }
}

int describe(const char* path, bool follow_link, struct stat* status) {
  return ask_for_status({follow_link ? Operation::kStat : Operation::kStatLink}, path, status);
}

int read_input(char* bytes, std::size_t size) { return take_input(Operation::kReadOn, 0, bytes, size); }

int read_input_at(std::size_t position, char* bytes, std::size_t size) {
  return take_input(Operation::kRead, position, bytes, size);
}

int seek_input(off_t offset, int origin) {
  return ask({Operation::kSeek, protocol::kStandardInput, static_cast<std::uint32_t>(origin),
              static_cast<std::uint32_t>(offset)});
}

int describe_input(struct stat* status) {
  return ask_for_status({Operation::kStatOpenFile, protocol::kStandardInput}, "", status);
}

void write_error(const char* bytes, std::size_t size) {
  static int is_apart = -1;
  if (is_apart < 0) is_apart = ask({Operation::kIsErrorApart});
  if (is_apart <= 0) return print(bytes, size);
  for (std::size_t done = 0; done < size; done += protocol::kMostBytes)
    ask({Operation::kWriteError}, wire::Bytes{bytes + done, smaller(size - done, protocol::kMostBytes)});
}

}  // namespace Accept::zynq::host
