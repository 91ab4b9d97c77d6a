#include "hardware/prepared.hpp"

#include <atomic>
#include <new>

namespace Accept::hardware {
namespace {

struct Entry {
  Prepared prepared;
  Entry* next;
};

std::atomic<Entry*> entries;

}  // namespace

const Prepared& prepared(const accept_mlp& mlp) {
  for (const Entry* entry = entries; entry != nullptr; entry = entry->next) {
    if (entry->prepared.network.mlp == &mlp) return entry->prepared;
  }
  // Threads that race here each add an equal entry, which is harmless.
  auto* entry = new (zeroed_array<Entry>(1).release()) Entry{Prepared(mlp), entries};
  while (!entries.compare_exchange_weak(entry->next, entry)) {
  }
  return entry->prepared;
}

}  // namespace Accept::hardware
