// Requests to the runner. The program's clock stands still while they are made.
#pragma once

#include <cstddef>

#include "core/file_protocol.hpp"
#include "core/wire.hpp"

namespace Accept::zynq::host {

using file_protocol::Operation;
using file_protocol::Request;

// Gets the bytes that follow an answer's result, as many as fit.
struct Answer {
  void* data = nullptr;
  std::size_t capacity = 0;
  std::size_t size = 0;
};

// These return the result, or -1 with errno set. An operation that has no answer gives 0.
int ask(Request request, wire::Bytes bytes = {}, Answer* answer = nullptr);
int ask(Request request, const char* path, Answer* answer = nullptr);

}  // namespace Accept::zynq::host
