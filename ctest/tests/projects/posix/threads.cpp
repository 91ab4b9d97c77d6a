// C++'s threads, as one thread can use them. With an argument, it ends in the way that the argument names.
#include <atomic>
#include <climits>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <future>
#include <memory_resource>
#include <mutex>
#include <semaphore>
#include <shared_mutex>
#include <thread>

#define SHOW(...) std::printf("%s: %d\n", #__VA_ARGS__, static_cast<int>(__VA_ARGS__))

using namespace std::chrono_literals;

namespace {

struct Large {
  int words[6];
};

void locks() {
  std::mutex mutex;
  std::recursive_timed_mutex recursive;
  std::shared_mutex shared;
  {
    const std::scoped_lock all(mutex, recursive);
    const std::shared_lock reader(shared);
    SHOW(recursive.try_lock_for(1ms));
    SHOW(shared.try_lock());
    recursive.unlock();
  }
  std::unique_lock lock(mutex);
  std::condition_variable condition;
  const auto start = std::chrono::steady_clock::now();
  condition.notify_all();
  condition.wait(lock, [] { return true; });
  SHOW(condition.wait_for(lock, 2ms, [] { return false; }));
  SHOW(std::chrono::steady_clock::now() - start >= 2ms);
  std::binary_semaphore semaphore(1);
  semaphore.acquire();
  SHOW(semaphore.try_acquire_for(1ms));
}

void once_and_futures() {
  std::once_flag outer, inner;
  int calls = 0;
  for (int round = 0; round < 3; ++round) {
    try {
      std::call_once(outer, [&] {
        std::call_once(inner, [&] { calls += 10; });
        if (++calls == 11) throw 1;
      });
    } catch (int) {
      SHOW(calls);
    }
  }
  SHOW(calls);
  std::promise<int> promise;
  std::future<int> future = promise.get_future();
  SHOW(future.wait_for(1ms) == std::future_status::timeout);
  promise.set_value(4);
  SHOW(future.get() + std::async(std::launch::deferred, [] { return 5; }).get());
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string way = argc > 1 ? argv[1] : "";
  if (way == "thread") std::thread([] {}).join();
  if (std::promise<int> unkept; way == "future") unkept.get_future().wait();
  locks();
  once_and_futures();
  std::atomic<Large> large{{{1}}};
  Large expected{};
  SHOW(large.compare_exchange_strong(expected, {{2}}));
  SHOW(large.compare_exchange_strong(expected, {{3}}) && large.exchange({{4}}).words[0] == 3);
  SHOW(std::this_thread::get_id() != std::thread::id() && std::thread::hardware_concurrency() > 0);
  std::pmr::synchronized_pool_resource pool;
  SHOW(std::pmr::vector<int>(9, 7, &pool).back());
  SHOW(strnlen("POSIX is visible in strict C++", _POSIX_PATH_MAX));

  // The compiled library has a mutex inside each file stream.
  std::ofstream("text") << 12;
  int number = 0;
  SHOW((std::ifstream("text") >> number, number));
} catch (const std::exception& error) {
  std::puts(error.what());
  return EXIT_FAILURE;
}
