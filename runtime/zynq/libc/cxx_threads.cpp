// What libstdc++ would hold if it had been compiled with threads. See toolchains/newlib/bits/c++config.h.
#include <condition_variable>
#include <future>
#include <memory_resource>
#include <mutex>
#include <thread>

#include "zynq/libc/threads.hpp"

extern "C" [[gnu::weak]] int __gthread_once(__gthread_once_t* state, void (*function)()) {
  Accept::zynq::run_once(*state, function);
  return 0;
}

namespace std {

[[gnu::weak]] __thread void* __once_callable;
[[gnu::weak]] __thread void (*__once_call)();
extern "C" [[gnu::weak]] void __once_proxy() { __once_call(); }

[[gnu::weak]] thread::_State::~_State() = default;
[[gnu::weak]] unsigned thread::hardware_concurrency() noexcept { return 1; }

[[gnu::weak]] void thread::_M_start_thread(_State_ptr state, void (*)()) {
  const auto start = [](void* argument) -> void* {
    _State_ptr(static_cast<_State*>(argument))->_M_run();
    return nullptr;
  };
  if (const int error = pthread_create(&_M_id._M_thread, nullptr, start, state.get()))
    __throw_system_error(error);
  static_cast<void>(state.release());  // NOLINT(bugprone-unused-return-value): the thread has it.
}

[[gnu::weak]] void thread::join() {
  if (const int error = joinable() ? pthread_join(_M_id._M_thread, nullptr) : EINVAL)
    __throw_system_error(error);
  _M_id = id();
}

[[gnu::weak]] void thread::detach() {
  if (const int error = joinable() ? pthread_detach(_M_id._M_thread) : EINVAL) __throw_system_error(error);
  _M_id = id();
}

[[gnu::weak]] condition_variable::condition_variable() noexcept = default;
[[gnu::weak]] condition_variable::~condition_variable() noexcept = default;
[[gnu::weak]] void condition_variable::notify_one() noexcept { _M_cond.notify_one(); }
[[gnu::weak]] void condition_variable::notify_all() noexcept { _M_cond.notify_all(); }
[[gnu::weak]] void condition_variable::wait(unique_lock<mutex>& lock) { _M_cond.wait(*lock.mutex()); }

[[gnu::weak]] __future_base::_Result_base::_Result_base() = default;
[[gnu::weak]] __future_base::_Result_base::~_Result_base() = default;

// The one thread exits with the program, so nothing can see what these two would do then.
[[gnu::weak]] void __future_base::_State_baseV2::_Make_ready::_M_set() {}
[[gnu::weak]] void notify_all_at_thread_exit(condition_variable&, unique_lock<mutex> lock) { lock.release(); }

namespace pmr {

struct synchronized_pool_resource::_TPools {
  unsynchronized_pool_resource pools;
};

[[gnu::weak]] synchronized_pool_resource::synchronized_pool_resource(const pool_options& options,
                                                                     memory_resource* upstream)
    : _M_impl(options, upstream), _M_key(), _M_tpools(new _TPools{{options, upstream}}) {}

[[gnu::weak]] synchronized_pool_resource::~synchronized_pool_resource() { delete _M_tpools; }
[[gnu::weak]] void synchronized_pool_resource::release() { _M_tpools->pools.release(); }

[[gnu::weak]] void* synchronized_pool_resource::do_allocate(size_t size, size_t alignment) {
  return _M_tpools->pools.allocate(size, alignment);
}

[[gnu::weak]] void synchronized_pool_resource::do_deallocate(void* block, size_t size, size_t alignment) {
  _M_tpools->pools.deallocate(block, size, alignment);
}

}  // namespace pmr
}  // namespace std
