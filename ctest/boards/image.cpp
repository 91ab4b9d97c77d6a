#include "boards/image.hpp"

#include <sys/random.h>

#include "support/error.hpp"

namespace Accept {

std::uint64_t draw_token() {
  std::uint64_t token = 0;
  while (token == 0) checked(getrandom(&token, sizeof token, 0), "draw a token");
  return token;
}

}  // namespace Accept
