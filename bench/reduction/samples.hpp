// Inputs for the reductions, and a check of their sums that shares no code with them.
#pragma once

#include <accept/harness.hpp>
#include <accept/summable.hpp>
#include <string>
#include <vector>

template <class T>
struct Samples {
  // Integers cover their whole range, and real numbers -1 to 3.
  explicit Samples(std::size_t count) : values(count) {
    std::uint64_t state = 1;
    for (T& value : values) {
      state = state * 6364136223846793005U + 1442695040888963407U;
      if constexpr (std::is_integral_v<T>) {
        value = static_cast<T>(state >> (64 - 8 * sizeof(T)));
        expected += static_cast<std::uint64_t>(value);
      } else {
        value = static_cast<T>(static_cast<std::uint32_t>(state >> 32) * 0x1p-30 - 1);
        expected += value;
        tolerance += 1e-6 * (value < 0 ? -value : value);
      }
    }
  }

  bool agrees(Accept::Sum<T> sum) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<std::uint64_t>(sum) == expected;
    } else {
      return sum >= expected - tolerance && sum <= expected + tolerance;
    }
  }

  std::vector<T> values;
  std::conditional_t<std::is_integral_v<T>, std::uint64_t, double> expected = 0;
  double tolerance = 0;
};

// The option --element.
class Elements {
 public:
  explicit Elements(Accept::Harness& harness) {
    harness.add_option(
        "element", "what to sum", chosen_,
        {"all", "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float", "double"});
  }

  // Calls visit(name, T{}) for each type chosen.
  template <class Visit>
  void for_each(const Visit& visit) const {
    const auto offer = [&](const char* name, auto zero) {
      if (chosen_ == "all" || chosen_ == name) visit(name, zero);
    };
    offer("int8", std::int8_t{});
    offer("uint8", std::uint8_t{});
    offer("int16", std::int16_t{});
    offer("uint16", std::uint16_t{});
    offer("int32", std::int32_t{});
    offer("uint32", std::uint32_t{});
    offer("int64", std::int64_t{});
    offer("uint64", std::uint64_t{});
    offer("float", float{});
    offer("double", double{});
  }

 private:
  std::string chosen_ = "all";
};
