// Names an uncaught C++ exception. Every reference to libstdc++ here is weak, so a C program links none of
// it. That rules out a try block, and the exception is read from its header instead.
#include <unwind.h>

#include <csignal>
#include <exception>
#include <typeinfo>

#include "zynq/signals.hpp"
#include "zynq/text.hpp"
#include "zynq/zynq.hpp"

namespace Accept::zynq {

// As the ARM C++ ABI lays it out, directly before the object.
struct ExceptionHeader {
  const void* type;  // Or, for std::rethrow_exception's stand-in, the original object.
  void* bookkeeping[7];
  _Unwind_Control_Block unwinding;
};

__attribute__((weak)) ExceptionHeader** caught_exceptions() asm("__cxa_get_globals");
__attribute__((weak)) void set_terminate(std::terminate_handler) asm("_ZSt13set_terminatePFvvE");
__attribute__((weak)) extern const std::type_info std_exception_type asm("_ZTISt9exception");

namespace {

[[noreturn]] void on_terminate() {
  const ExceptionHeader* header = caught_exceptions ? *caught_exceptions() : nullptr;
  if (!header) crash_unless_handled(SIGABRT, "std::terminate() was called");
  const bool is_stand_in = reinterpret_cast<const char*>(&header->unwinding)[7] == 1;
  if (is_stand_in) header = static_cast<const ExceptionHeader*>(header->type) - 1;

  const auto* const type = static_cast<const std::type_info*>(header->type);
  void* object = const_cast<ExceptionHeader*>(header + 1);
  Text cause;
  cause << "uncaught exception " << type->name();
  const std::type_info* const volatile base = &std_exception_type;  // Keeps the call virtual.
  if (base && base->__do_catch(type, &object, 1)) {
    cause << ": " << static_cast<const std::exception*>(object)->what();
  }
  crash_unless_handled(SIGABRT, cause.c_str());
}

}  // namespace

void report_uncaught_exceptions() {
  if (set_terminate) set_terminate(on_terminate);
}

}  // namespace Accept::zynq
