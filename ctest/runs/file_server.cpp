#include "runs/file_server.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "boards/parts.hpp"
#include "support/error.hpp"

namespace Accept {
namespace {

// Where both streams are one file, the one console keeps their order.
std::string answer_whether_error_is_apart() {
  struct stat output {};
  struct stat error {};
  const file_protocol::Result is_apart = fstat(STDOUT_FILENO, &output) != 0 ||
                                         fstat(STDERR_FILENO, &error) != 0 || output.st_dev != error.st_dev ||
                                         output.st_ino != error.st_ino;
  return {reinterpret_cast<const char*>(&is_apart), sizeof is_apart};
}

}  // namespace

std::string FileServer::serve(std::uint64_t token, std::string_view requests) {
  if (token != token_) begin_attempt(token);
  pending_ += requests;
  std::string_view rest = pending_;
  std::string answer;
  for (file_protocol::Request request{}; answer.empty() && rest.size() >= sizeof request;) {
    std::memcpy(&request, rest.data(), sizeof request);
    if (request.size > file_protocol::kMostBytes)
      fail<SetupError>("the program sent a request for a file that is not valid");
    const std::size_t size = sizeof request + request.size;
    if (rest.size() < size) break;
    if (request.operation == file_protocol::Operation::kWriteError) {
      error_text_ += rest.substr(sizeof request, request.size);
    } else if (request.operation == file_protocol::Operation::kIsErrorApart) {
      answer = answer_whether_error_is_apart();
    } else {
      answer = answer_once(request, rest.substr(0, size));
    }
    rest.remove_prefix(size);
  }
  pending_.erase(0, pending_.size() - rest.size());
  return answer;
}

bool FileServer::is_in_step_with(std::uint64_t token) const {
  return !calls.has_changed_files() || (token == token_ && position_ == performed_);
}

void FileServer::begin_attempt(std::uint64_t token) {
  token_ = token;
  pending_.clear();
  error_text_.clear();
  position_ = 0;
  if (calls.has_changed_files()) return;
  calls.restart();
  history_.clear();
  history_bytes_ = performed_ = 0;
}

std::string FileServer::answer_once(const file_protocol::Request& request, std::string_view whole) {
  constexpr std::size_t kMostHistoryBytes = 64 << 20;
  if (position_ < performed_) {
    if (position_ >= history_.size() || history_[position_].request_hash != hash_of(whole))
      fail<SetupError>(kCannotRepeat);
    return history_[position_++].answer;
  }
  std::string answer = calls.perform(request, whole.substr(sizeof request));
  if (!has_answer(request.operation)) answer.clear();
  position_ = ++performed_;
  history_bytes_ += sizeof(Exchange) + answer.size();
  if (history_bytes_ <= kMostHistoryBytes) history_.push_back({hash_of(whole), answer});
  return answer;
}

}  // namespace Accept
