// The handlers of -fsanitize=undefined. They use a desktop's words, which tests and scripts look for.
#include "zynq/libc/ubsan.hpp"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

namespace Accept::zynq::ubsan {
namespace {

bool has_option(const char* setting) {
  const char* const options = getenv("UBSAN_OPTIONS");
  return options && strstr(options, setting);
}

template <class T>
T read(const Type& type, Value value) {
  T result;
  memcpy(&result, type.bits() > 32 ? reinterpret_cast<const void*>(value) : &value, sizeof result);
  return result;
}

long long integer(const Type& type, Value value) {
  if (type.bits() > 32) return read<long long>(type, value);
  const unsigned unused = 32 - type.bits();
  return type.is_signed() ? static_cast<long long>(static_cast<int32_t>(value << unused) >> unused) : value;
}

bool is_negative(const Type& type, Value value) { return type.is_signed() && integer(type, value) < 0; }

struct Number {
  Number(const Type& type, Value value) {
    if (type.is_float()) {
      snprintf(text, sizeof text, "%g",
               type.bits() > 32 ? read<double>(type, value) : read<float>(type, value));
    } else {
      snprintf(text, sizeof text, type.is_signed() ? "%lld" : "%llu", integer(type, value));
    }
  }
  char text[24];
};

struct OneType {
  Place place;
  const Type& type;
};

struct TwoTypes {
  Place place;
  const Type &first, &second;
};

struct Access {
  Place place;
  const Type& type;
  uint8_t log_alignment, kind;
};

struct Argument {
  Place place, attribute;
  int number;
};

struct Builtin {
  Place place;
  uint8_t kind;
};

void overflow(OneType& data, Value left, char operation, Value right) {
  report(data.place, "%s integer overflow: %s %c %s cannot be represented in type %s",
         data.type.is_signed() ? "signed" : "unsigned", Number(data.type, left).text, operation,
         Number(data.type, right).text, data.type.name);
}

}  // namespace

void report(Place& place, const char* format, ...) {
  constexpr uint32_t kReported = ~0U;
  if (place.column == kReported) return;
  const int error = errno;
  va_list arguments;
  va_start(arguments, format);
  dprintf(STDERR_FILENO, "%s:%u:%u: runtime error: ", place.file ? place.file : "<unknown>", place.line,
          place.column);
  vdprintf(STDERR_FILENO, format, arguments);
  dprintf(STDERR_FILENO, "\n");
  va_end(arguments);
  place.column = kReported;
  if (has_option("halt_on_error=1") || has_option("halt_on_error=true")) halt();
  errno = error;
}

void halt() {
  if (has_option("abort_on_error=1") || has_option("abort_on_error=true")) abort();
  _exit(EXIT_FAILURE);
}

const char* name_of_access(unsigned kind) {
  static constexpr const char* kNames[] = {"load of",
                                           "store to",
                                           "reference binding to",
                                           "member access within",
                                           "member call on",
                                           "constructor call on",
                                           "downcast of",
                                           "downcast of",
                                           "upcast of",
                                           "cast to virtual base of",
                                           "_Nonnull binding to",
                                           "dynamic operation on"};
  return kind < sizeof kNames / sizeof *kNames ? kNames[kind] : "use of";
}

// Begins a handler, and defines its twin for -fno-sanitize-recover. No handler has more than four words of
// arguments.
#define ACCEPT_HANDLER(name, ...)                                                                   \
  extern "C" [[gnu::weak]] void __ubsan_handle_##name(__VA_ARGS__);                                 \
  extern "C" [[gnu::weak]] void __ubsan_handle_##name##_abort(Value a, Value b, Value c, Value d) { \
    const auto handler = reinterpret_cast<void (*)()>(__ubsan_handle_##name);                       \
    reinterpret_cast<void (*)(Value, Value, Value, Value)>(handler)(a, b, c, d);                    \
    halt();                                                                                         \
  }                                                                                                 \
  void __ubsan_handle_##name(__VA_ARGS__)

ACCEPT_HANDLER(add_overflow, OneType& data, Value left, Value right) { overflow(data, left, '+', right); }
ACCEPT_HANDLER(sub_overflow, OneType& data, Value left, Value right) { overflow(data, left, '-', right); }
ACCEPT_HANDLER(mul_overflow, OneType& data, Value left, Value right) { overflow(data, left, '*', right); }

ACCEPT_HANDLER(negate_overflow, OneType& data, Value value) {
  report(data.place, "negation of %s cannot be represented in type %s%s", Number(data.type, value).text,
         data.type.name,
         data.type.is_signed() ? "; cast to an unsigned type to negate this value to itself" : "");
}

ACCEPT_HANDLER(divrem_overflow, OneType& data, Value left, Value right) {
  if (!is_negative(data.type, right)) return report(data.place, "division by zero");
  report(data.place, "division of %s by -1 cannot be represented in type %s", Number(data.type, left).text,
         data.type.name);
}

ACCEPT_HANDLER(shift_out_of_bounds, TwoTypes& data, Value left, Value right) {
  const Number value(data.first, left), distance(data.second, right);
  if (is_negative(data.second, right)) {
    report(data.place, "shift exponent %s is negative", distance.text);
  } else if (static_cast<unsigned long long>(integer(data.second, right)) >= data.first.bits()) {
    report(data.place, "shift exponent %s is too large for %u-bit type %s", distance.text, data.first.bits(),
           data.first.name);
  } else if (is_negative(data.first, left)) {
    report(data.place, "left shift of negative value %s", value.text);
  } else {
    report(data.place, "left shift of %s by %s places cannot be represented in type %s", value.text,
           distance.text, data.first.name);
  }
}

ACCEPT_HANDLER(out_of_bounds, TwoTypes& data, Value index) {
  report(data.place, "index %s out of bounds for type %s", Number(data.second, index).text, data.first.name);
}

ACCEPT_HANDLER(type_mismatch_v1, Access& data, Value address) {
  const char* const access = name_of_access(data.kind);
  const unsigned alignment = 1U << data.log_alignment;
  if (address == 0) {
    report(data.place, "%s null pointer of type %s", access, data.type.name);
  } else if (address % alignment != 0) {
    report(data.place, "%s misaligned address 0x%08x for type %s, which requires %u byte alignment", access,
           address, data.type.name, alignment);
  } else {
    report(data.place, "%s address 0x%08x with insufficient space for an object of type %s", access, address,
           data.type.name);
  }
}

ACCEPT_HANDLER(alignment_assumption, Place& place, Value address, Value alignment) {
  report(place, "assumption of %u byte alignment for pointer 0x%08x failed", alignment, address);
}

ACCEPT_HANDLER(pointer_overflow, Place& place, Value base, Value result) {
  if (base == 0 && result == 0) {
    report(place, "applying zero offset to null pointer");
  } else if (base == 0) {
    report(place, "applying non-zero offset %u to null pointer", result);
  } else if (result == 0) {
    report(place, "applying non-zero offset to non-null pointer 0x%08x produced null pointer", base);
  } else {
    report(place, "pointer index expression with base 0x%08x overflowed to 0x%08x", base, result);
  }
}

ACCEPT_HANDLER(vla_bound_not_positive, OneType& data, Value bound) {
  report(data.place, "variable length array bound evaluates to non-positive value %s",
         Number(data.type, bound).text);
}

ACCEPT_HANDLER(float_cast_overflow, TwoTypes& data, Value value) {
  report(data.place, "%s is outside the range of representable values of type %s",
         Number(data.first, value).text, data.second.name);
}

ACCEPT_HANDLER(load_invalid_value, OneType& data, Value value) {
  report(data.place, "load of value %s, which is not a valid value for type %s",
         Number(data.type, value).text, data.type.name);
}

ACCEPT_HANDLER(implicit_conversion, TwoTypes& data, Value from, Value to) {
  const auto sign = [](const Type& type) { return type.is_signed() ? "signed" : "unsigned"; };
  report(data.place,
         "implicit conversion from type %s of value %s (%u-bit, %s) to type %s changed the value to %s "
         "(%u-bit, %s)",
         data.first.name, Number(data.first, from).text, data.first.bits(), sign(data.first),
         data.second.name, Number(data.second, to).text, data.second.bits(), sign(data.second));
}

ACCEPT_HANDLER(invalid_builtin, Builtin& data) {
  report(data.place, "passing zero to %s, which is not a valid argument", data.kind == 0 ? "ctz()" : "clz()");
}

ACCEPT_HANDLER(nonnull_arg, Argument& data) {
  report(data.place, "null pointer passed as argument %d, which is declared to never be null", data.number);
}

ACCEPT_HANDLER(nonnull_return_v1, void*, Place& place) {
  report(place, "null pointer returned from function declared to never return null");
}

ACCEPT_HANDLER(nullability_arg, Argument& data) { __ubsan_handle_nonnull_arg(data); }
ACCEPT_HANDLER(nullability_return_v1, void* data, Place& place) {
  __ubsan_handle_nonnull_return_v1(data, place);
}

ACCEPT_HANDLER(function_type_mismatch, OneType& data, Value function) {
  report(data.place, "call to function 0x%08x through pointer to incorrect function type %s", function,
         data.type.name);
}

ACCEPT_HANDLER(builtin_unreachable, Place& place) {
  report(place, "execution reached an unreachable program point");
  halt();
}

ACCEPT_HANDLER(missing_return, Place& place) {
  report(place, "execution reached the end of a value-returning function without returning a value");
  halt();
}

}  // namespace Accept::zynq::ubsan
