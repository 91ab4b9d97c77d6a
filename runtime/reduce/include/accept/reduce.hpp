// Sums of arrays, on tasklets.
#pragma once

#include <accept/summable.hpp>
#include <accept/tasklet.hpp>
#include <cstddef>
#include <span>

namespace Accept {

// How the tasklets' partial sums become one.
enum class Combine {
  kSingle,         // all meet at a barrier, then tasklet 0 adds them up
  kBarrierTree,    // in pairs, with a barrier before each level
  kHandshakeTree,  // in pairs, each waiting only for its partner
  kCaller,         // the caller adds them up, so no tasklet waits for another
};

// Tasklet t sums the blocks t, t + tasklets, t + 2 * tasklets and so on.
struct Plan {
  unsigned tasklets = 1;
  std::size_t block = 0;  // in elements; 0 gives each tasklet one block
  Combine combine = Combine::kCaller;
};

// In seconds.
struct TaskletTime {
  double kernel = 0;
  double sync = 0;  // the part after its last block: waiting and combining
};

// The plan that sum() follows. It depends on nothing else, so a result does not vary with the cores at hand.
Plan best_plan(std::size_t count, std::size_t element_size);

namespace reduction {

// Whether a type is called int or long differs between compilers, so the library goes by size and sign.
template <class T>
using SignedLike =
    std::conditional_t<sizeof(T) <= 2, std::conditional_t<sizeof(T) == 1, std::int8_t, std::int16_t>,
                       std::conditional_t<sizeof(T) == 4, std::int32_t, std::int64_t>>;
template <class T>
using Element = std::conditional_t<
    std::is_floating_point_v<T>, T,
    std::conditional_t<std::is_signed_v<T>, SignedLike<T>, std::make_unsigned_t<SignedLike<T>>>>;

template <class Range>
using ValueOf = std::remove_cvref_t<decltype(*std::data(std::declval<const Range&>()))>;

template <class T>
Sum<T> run(const void* values, std::size_t count, const Plan& plan, std::span<TaskletTime> times);

template <class T>
Sum<T> run(const void* values, std::size_t count);

}  // namespace reduction

// The sum of a span, vector or array, by the fastest plan.
template <class Range, Summable T = reduction::ValueOf<Range>>
Sum<T> sum(const Range& values) {
  return reduction::run<reduction::Element<T>>(std::data(values), std::size(values));
}

// The sum by a given plan. Each tasklet with a place in `times` reports there. A plan that cannot be followed
// throws std::invalid_argument.
template <class Range, Summable T = reduction::ValueOf<Range>>
Sum<T> sum(const Range& values, const Plan& plan, std::span<TaskletTime> times = {}) {
  return reduction::run<reduction::Element<T>>(std::data(values), std::size(values), plan, times);
}

}  // namespace Accept
