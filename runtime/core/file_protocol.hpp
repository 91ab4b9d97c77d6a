// How a program on a board uses the host's files. Requests are a stream of bytes in `ask` lines, and answers
// come back through the console. All numbers are little-endian. docs/formats.md describes it.
#pragma once

#include <stdint.h>

namespace Accept::file_protocol {

enum class Operation : uint32_t {
  // These have no answer. If one fails, so does the run.
  kWrite,       // Writes the request's bytes at `offset`.
  kWriteError,  // Adds them to standard error.
  kClose,

  kIsErrorApart,  // The result is 1 if standard error is not to go to the console.

  // These take a handle.
  kRead,    // Answers with up to `argument` bytes from `offset`.
  kReadOn,  // The same from the host's own position. It fails with EAGAIN if nothing comes for a while.
  kSeek,    // Moves that position as lseek() does. `argument` is the origin.
  kStatOpenFile,
  kTruncate,  // To `offset`.
  kSetModeOfOpenFile,

  // The request's bytes are a path.
  kOpen,  // `argument` has OpenFlags, and `offset` a mode. The result is a handle, and a Status follows.
  kStat,
  kStatLink,
  kAccess,
  kList,  // Answers with up to `argument` bytes from `offset` of the entries: a Kind, a name and a NUL each.
  kResolve,
  kReadLink,
  kChangeFolder,
  kMakeFolder,
  kRemoveFile,
  kRemoveFolder,
  kRename,  // Two paths, with a NUL between them.
  kSetMode,
  kSetTimes,  // `argument` is the time of the last read, and `offset` that of the last write.
};

constexpr bool has_answer(Operation operation) { return operation > Operation::kClose; }

// This handle is open from the start.
constexpr uint32_t kStandardInput = 0xFFFFFFFF;

enum OpenFlags : uint32_t {
  kWriteOnly = 1,
  kReadWrite = 2,
  kAppend = 4,
  kCreate = 8,
  kEmpty = 16,
  kNew = 32
};

// As d_type, and the top four bits of st_mode.
enum Kind : char { kFolder = 4, kFile = 8, kLink = 10 };

constexpr uint32_t kMostBytes = uint32_t{256} << 10;  // After a Request or a Result.

struct Request {
  Operation operation;
  uint32_t handle = 0;
  uint32_t argument = 0;
  uint32_t offset = 0;
  uint32_t size = 0;  // Of the bytes that follow.
};

// Comes before each answer. The size and the checksum are those of all that follows.
struct Frame {
  uint64_t mark;   // The run's token plus the number of this answer, from 1.
  uint64_t tally;  // As wire::Tally gives it.
};

// Begins each answer. If it is negative, it is one of Linux's error numbers.
using Result = int32_t;

struct Status {
  uint64_t id;  // The same for all names of a file.
  uint64_t size;
  int64_t read_at, written_at;
  uint32_t mode;
  uint32_t input;  // If the program was loaded with a true copy, its place among the inputs, from 1.
};

}  // namespace Accept::file_protocol
