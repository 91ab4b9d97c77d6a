#include "acp_memory.hpp"

#include <cstring>
#include <stdexcept>
#include <string>

#include "Vaccept_npu.h"
#include "hardware/spec.hpp"

namespace Accept::hardware {
namespace {

constexpr size_t kMostOutstanding = 8;
constexpr uint8_t kOkay = 0;
constexpr uint8_t kDecodeError = 3;

void require(bool holds, const char* rule) {
  if (!holds) throw std::runtime_error(std::string("The NPU broke a bus rule: ") + rule + ".");
}

// Returns whether the channel transfers in this cycle.
template <typename Payload>
bool handshake(bool valid, bool ready, const Payload& payload, std::optional<Payload>& held) {
  require(!held || (valid && payload == *held), "VALID and its payload must stay until READY");
  held = valid && !ready ? std::optional(payload) : std::nullopt;
  return valid && ready;
}

void check_burst(uint32_t address, unsigned beats, unsigned size, unsigned type, unsigned lock,
                 unsigned cache, unsigned user) {
  require(size == 3 && type == 1 && address % 8 == 0, "bursts must increment in aligned 8-byte beats");
  require(address % 4096 + 8 * beats <= 4096, "a burst must not cross 4 KiB");
  require(lock == 0, "the ACP takes no locked or exclusive access");
  require((cache & 2) != 0 && (user & 1) != 0, "a coherent access needs AxCACHE[1] and AxUSER[0]");
}

}  // namespace

void AcpMemory::disturb(const Disturbance& disturbance) {
  disturbance_ = disturbance;
  random_ = disturbance.seed;
}

bool AcpMemory::stalls() {
  if (disturbance_.stall_percent == 0) return false;
  random_ = random_ * 6364136223846793005U + 1442695040888963407U;
  return (random_ >> 33) % 100 < disturbance_.stall_percent;
}

// Every output of the master comes from a register, so none depends on what is set here.
void AcpMemory::serve(Vaccept_npu& npu) {
  ++now_;
  require(npu.m_axi_rready && npu.m_axi_bready, "answers must be taken at once, or the CPU's caches stall");
  serve_reads(npu);
  serve_writes(npu);
}

void AcpMemory::serve_reads(Vaccept_npu& npu) {
  npu.m_axi_rvalid = !reads_.empty() && reads_.front().due <= now_ && !stalls();
  if (npu.m_axi_rvalid) {
    Burst& burst = reads_.front();
    const uint32_t address = burst.address + 8 * burst.done++;
    if (holds(address)) std::memcpy(&npu.m_axi_rdata, &memory_[address], 8);
    npu.m_axi_rresp = holds(address) ? kOkay : kDecodeError;
    npu.m_axi_rlast = burst.done == burst.beats;
    if (npu.m_axi_rlast) reads_.pop_front();
  } else {
    npu.m_axi_rdata = random_;
  }

  const Request request{npu.m_axi_araddr, npu.m_axi_arlen + 1U};
  npu.m_axi_arready = reads_.size() < kMostOutstanding && !stalls();
  if (handshake(npu.m_axi_arvalid, npu.m_axi_arready, request, held_read_)) {
    check_burst(request.address, request.beats, npu.m_axi_arsize, npu.m_axi_arburst, npu.m_axi_arlock,
                npu.m_axi_arcache, npu.m_axi_aruser);
    reads_.push_back({request, now_ + kMemoryLatency});
  }
}

void AcpMemory::serve_writes(Vaccept_npu& npu) {
  npu.m_axi_bvalid = !responses_.empty() && responses_.front().due <= now_ && !stalls();
  if (npu.m_axi_bvalid) {
    npu.m_axi_bresp = responses_.front().failed ? kDecodeError : kOkay;
    responses_.pop_front();
  }

  const Request request{npu.m_axi_awaddr, npu.m_axi_awlen + 1U};
  npu.m_axi_awready = writes_.size() + responses_.size() < kMostOutstanding && !stalls() &&
                      (!disturbance_.address_waits_for_data || !beats_.empty());
  if (handshake(npu.m_axi_awvalid, npu.m_axi_awready, request, held_write_)) {
    check_burst(request.address, request.beats, npu.m_axi_awsize, npu.m_axi_awburst, npu.m_axi_awlock,
                npu.m_axi_awcache, npu.m_axi_awuser);
    writes_.push_back({request, 0});
  }

  const Beat beat{npu.m_axi_wdata, npu.m_axi_wstrb, npu.m_axi_wlast != 0};
  npu.m_axi_wready = !stalls();
  if (handshake(npu.m_axi_wvalid, npu.m_axi_wready, beat, held_beat_)) beats_.push_back(beat);

  for (; !writes_.empty() && !beats_.empty(); beats_.pop_front()) {
    Burst& burst = writes_.front();
    store(burst, beats_.front());
    if (burst.done < burst.beats) continue;
    burst.due = now_ + kMemoryLatency;
    responses_.push_back(burst);
    writes_.pop_front();
  }
}

void AcpMemory::store(Burst& burst, const Beat& beat) {
  const uint32_t address = burst.address + 8 * burst.done++;
  require(beat.last == (burst.done == burst.beats), "WLAST must mark the last beat of a burst and no other");
  require(beat.strobes == 0xFF || burst.beats != 4, "a four-beat write to the ACP needs all its strobes");
  if (!holds(address)) {
    burst.failed = true;
    return;
  }
  for (unsigned byte = 0; byte < 8; ++byte) {
    if (beat.strobes >> byte & 1) memory_[address + byte] = static_cast<std::byte>(beat.data >> 8 * byte);
  }
}

}  // namespace Accept::hardware
