#include "simulated_npu.hpp"

#include <stdexcept>

#include "Vaccept_npu.h"

namespace Accept::hardware {

SimulatedNpu::SimulatedNpu(std::span<std::byte> memory)
    : memory_(memory), acp_(memory), context_(std::make_unique<VerilatedContext>()) {
  context_->threads(1);
  context_->randReset(2);
  context_->randSeed(1);
  npu_ = std::make_unique<Vaccept_npu>(context_.get());

  npu_->s_axi_awvalid = npu_->s_axi_wvalid = npu_->s_axi_arvalid = 0;
  npu_->m_axi_rvalid = npu_->m_axi_bvalid = 0;
  npu_->s_axi_bready = npu_->s_axi_rready = 0;
  npu_->aresetn = 0;
  for (int cycle = 0; cycle < 20; ++cycle) edge();
  npu_->aresetn = 1;
  tick();
}

SimulatedNpu::~SimulatedNpu() = default;

uint64_t SimulatedNpu::signature() { return npu_->signature; }

uint32_t SimulatedNpu::read(Register source) {
  npu_->s_axi_araddr = static_cast<uint16_t>(source);
  npu_->s_axi_arvalid = 1;
  tick_until(npu_->s_axi_arready);
  tick();
  npu_->s_axi_arvalid = 0;
  tick_until(npu_->s_axi_rvalid);
  const uint32_t value = npu_->s_axi_rdata;
  take_answer(npu_->s_axi_rvalid, npu_->s_axi_rready);
  if (npu_->s_axi_rdata != value) throw std::runtime_error("The NPU changed RDATA before RREADY.");
  return value;
}

void SimulatedNpu::write(Register target, uint32_t value) {
  npu_->s_axi_awaddr = static_cast<uint16_t>(target);
  npu_->s_axi_awvalid = 1;
  dawdle();
  npu_->s_axi_wdata = value;
  npu_->s_axi_wvalid = 1;
  tick_until(npu_->s_axi_awready);
  tick();
  npu_->s_axi_awvalid = npu_->s_axi_wvalid = 0;
  tick_until(npu_->s_axi_bvalid);
  take_answer(npu_->s_axi_bvalid, npu_->s_axi_bready);
}

uint32_t SimulatedNpu::wait_until_clear(uint32_t bits, uint64_t cycles) {
  const uint64_t deadline = cycles_ + cycles;
  uint32_t status = 0;
  do {
    status = read(Register::kStatus);
  } while ((status & bits) != 0 && cycles_ < deadline);
  if ((status & kBusy) == 0 && !acp_.idle()) {
    throw std::runtime_error("The NPU called a job done while a transfer was unanswered.");
  }
  return status;
}

std::optional<uint32_t> SimulatedNpu::address_of(const void* memory, size_t bytes) {
  const uintptr_t offset = reinterpret_cast<uintptr_t>(memory) - reinterpret_cast<uintptr_t>(memory_.data());
  if (offset > memory_.size() || bytes > memory_.size() - offset) return std::nullopt;
  return offset;
}

void SimulatedNpu::edge() {
  npu_->aclk = 0;
  npu_->eval();
  npu_->aclk = 1;
  npu_->eval();
}

void SimulatedNpu::tick() {
  acp_.serve(*npu_);
  edge();
  ++cycles_;
}

// A disturbance slows the register port too.
void SimulatedNpu::dawdle() {
  for (int cycle = 0; cycle < 4 && acp_.stalls(); ++cycle) tick();
}

void SimulatedNpu::take_answer(const uint8_t& valid, uint8_t& ready) {
  dawdle();
  if (valid == 0) throw std::runtime_error("The NPU's registers dropped VALID before READY.");
  ready = 1;
  tick();
  ready = 0;
}

void SimulatedNpu::tick_until(const uint8_t& signal) {
  for (int cycle = 0; signal == 0; ++cycle) {
    if (cycle == 16) throw std::runtime_error("The NPU's registers did not answer.");
    tick();
  }
}

}  // namespace Accept::hardware
