#include "emulated/cpu/cpu.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "hal/host.hpp"

namespace toroid::sim::ppc {
namespace {

constexpr std::uint32_t user_state = 0x4000;
constexpr std::uint32_t floating_point_on = 0x2000;
constexpr std::uint32_t alignment_exception = 5;

void check(uc_err error) {
  if (error != UC_ERR_OK) {
    throw std::runtime_error{fmt::format("the emulator failed: {}", uc_strerror(error))};
  }
}

}  // namespace

Cpu::Cpu(const Executable& executable, Bus& bus, const Options& options)
    : executable_{executable},
      bus_{bus},
      preemptible_below_{options.preemptible_below},
      pc_{executable.header().e_entry} {
  uc_engine* engine = nullptr;
  check(uc_open(UC_ARCH_PPC, static_cast<uc_mode>(UC_MODE_PPC32 | UC_MODE_BIG_ENDIAN), &engine));
  engine_.reset(engine);
  // With an empty list of exits, a stop throws away no translated code.
  check(uc_ctl(engine, UC_CTL_WRITE(UC_CTL_UC_USE_EXITS, 1), 1));
  set(UC_PPC_REG_MSR, user_state | floating_point_on);
  hook(UC_HOOK_BLOCK, options.watch_blocks ? on_block<true> : on_block<false>);
  hook(UC_HOOK_INTR, on_trap);
  hook(UC_HOOK_MEM_INVALID, on_bad_access);
}

template <typename Callback>
void Cpu::hook(int type, Callback* callback) {
  uc_hook handle{};
  // A range that ends before it begins means everywhere.
  check(uc_hook_add(engine_.get(), &handle, type, reinterpret_cast<void*>(callback), this, 1, 0));
}

void Cpu::map_memory(Extent extent, std::byte* on_host, bool writable) {
  check(uc_mem_map_ptr(engine_.get(), extent.start, extent.bytes(),
                       UC_PROT_READ | (writable ? UC_PROT_WRITE : UC_PROT_EXEC), on_host));
}

void Cpu::map_device(Extent extent) {
  Device& device = devices_.emplace_back(Device{this, extent.start});
  check(uc_mmio_map(engine_.get(), extent.start, extent.bytes(), on_device_load, &device,
                    on_device_store, &device));
}

Cpu::Stop Cpu::run() {
  check(uc_emu_start(engine_.get(), pc_, 0, 0, 0));
  return stop_;
}

template <bool Watched>
void Cpu::on_block(uc_engine* engine, std::uint64_t address, std::uint32_t bytes, void* cpu) {
  Cpu& self = *static_cast<Cpu*>(cpu);
  hal::HostRank& rank = hal::host_rank;
  const auto start = static_cast<std::uint32_t>(address);
  if (rank.budget < 0 && start < self.preemptible_below_) [[unlikely]] {
    self.pc_ = start;
    self.stop_ = Stop::budget_spent;
    uc_emu_stop(engine);
    return;
  }
  self.block_ = {start, start + bytes};
  self.block_left_ = start;
  if constexpr (Watched) {
    self.bus_.note_block(self.block_);
  }
  rank.budget -= cycles_per_instruction * self.executable_.instructions_in(self.block_);
  rank.program_blocks += start < self.executable_.library_text() ? 1U : 0U;
  if (const auto rest = self.executable_.after_poll(self.block_)) {
    const std::int64_t to_come = cycles_per_instruction * self.executable_.instructions_in(*rest);
    rank.budget += to_come;
    self.bus_.make_memory_current();
    rank.budget -= to_come;
  }
}

void Cpu::on_trap(uc_engine* engine, std::uint32_t number, void* cpu) {
  Cpu& self = *static_cast<Cpu*>(cpu);
  self.pc_ = self.get(UC_PPC_REG_PC);
  self.stop_ = number == alignment_exception ? Stop::misaligned : Stop::trap;
  uc_emu_stop(engine);
}

bool Cpu::on_bad_access(uc_engine* /*engine*/, uc_mem_type /*type*/, std::uint64_t address,
                        int /*bytes*/, std::int64_t /*value*/, void* cpu) {
  static_cast<Cpu*>(cpu)->bus_.bad_address(static_cast<std::uint32_t>(address));
  return false;
}

// A block is paid for as it begins. For a device, the part of it that is still to come is lent
// back.

std::uint64_t Cpu::on_device_load(uc_engine* /*engine*/, std::uint64_t offset, unsigned bytes,
                                  void* device) {
  const auto [cpu, start] = *static_cast<Device*>(device);
  const auto address = static_cast<std::uint32_t>(start + offset);
  const std::int64_t to_come = cpu->cycles_after_access(address, bytes);
  hal::host_rank.budget += to_come;
  const std::uint32_t value = cpu->bus_.load_device(address);
  hal::host_rank.budget -= to_come;
  return value;
}

void Cpu::on_device_store(uc_engine* /*engine*/, std::uint64_t offset, unsigned bytes,
                          std::uint64_t value, void* device) {
  const auto [cpu, start] = *static_cast<Device*>(device);
  const auto address = static_cast<std::uint32_t>(start + offset);
  const std::int64_t to_come = cpu->cycles_after_access(address, bytes);
  hal::host_rank.budget += to_come;
  cpu->bus_.store_device(address, static_cast<std::uint32_t>(value));
  hal::host_rank.budget -= to_come;
}

std::int64_t Cpu::cycles_after_access(std::uint32_t address, unsigned bytes) {
  if (bytes != sizeof(std::uint32_t)) {
    bus_.bad_address(address);
  }
  // Unicorn does not say which instruction it is. One that is not listed counts as the block's
  // last.
  block_left_ =
      std::min(executable_.next_device_access(block_left_) + instruction_bytes, block_.end);
  return cycles_per_instruction * executable_.instructions_in({block_left_, block_.end});
}

void Cpu::set_summary_overflow(bool failed) {
  set(UC_PPC_REG_CR0, (get(UC_PPC_REG_CR0) & ~1U) | (failed ? 1 : 0));
}

void Cpu::save_registers() {
  if (saved_ == nullptr) {
    uc_context* context = nullptr;
    check(uc_context_alloc(engine_.get(), &context));
    saved_.reset(context);
  }
  check(uc_context_save(engine_.get(), saved_.get()));
  saved_pc_ = pc_;
}

void Cpu::restore_registers() {
  check(uc_context_restore(engine_.get(), saved_.get()));
  pc_ = saved_pc_;
}

std::uint32_t Cpu::get(int name) const {
  std::uint32_t value = 0;
  uc_reg_read(engine_.get(), name, &value);
  return value;
}

void Cpu::set(int name, std::uint32_t value) { uc_reg_write(engine_.get(), name, &value); }

}  // namespace toroid::sim::ppc
