// Answers a program's stream of requests for the host's files. A run that starts again after a rig error gets
// the same answers to the same requests, so that no change to a file is made twice.
#pragma once

#include "runs/file_calls.hpp"

namespace Accept {

class FileServer {
 public:
  FileServer(const Description& description, Phase phase) : calls(description, phase) {}

  // As Listener::files.
  std::string serve(std::uint64_t token, std::string_view requests);

  // Whether the attempt with this token made every change that is now in the files.
  bool is_in_step_with(std::uint64_t token) const;

  // What the latest attempt wrote to standard error, unless that went to the console.
  const std::string& error_text() const { return error_text_; }

  FileCalls calls;

 private:
  struct Exchange {
    std::string request_hash, answer;
  };

  void begin_attempt(std::uint64_t token);
  std::string answer_once(const file_protocol::Request& request, std::string_view whole);

  std::uint64_t token_ = 0;
  std::string pending_, error_text_;
  std::vector<Exchange> history_;  // Of the first requests, if there are very many.
  std::size_t history_bytes_ = 0;
  std::size_t performed_ = 0, position_ = 0;  // Counts of requests: in all, and in this attempt.
};

constexpr char kCannotRepeat[] =
    "the program had changed files or read input before the rig error, and did not do the same when it "
    "started again";

}  // namespace Accept
