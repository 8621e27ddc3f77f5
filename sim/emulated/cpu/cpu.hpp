// One PowerPC core on Unicorn, which spends the running rank's budget of cycles.
//
// Unicorn's 440 models cannot fetch, so this is its default core, in user state. The Book E
// instructions that it lacks trap, and the caller carries them out.
#pragma once

#include <unicorn/unicorn.h>

#include <cstdint>
#include <deque>
#include <memory>

#include "emulated/program/executable.hpp"

namespace toroid::sim::ppc {

/// What the core is wired to. Calls come on the rank's fiber, with its clock up to date.
class Bus {
 public:
  virtual std::uint32_t load_device(std::uint32_t address) = 0;
  virtual void store_device(std::uint32_t address, std::uint32_t value) = 0;

  /// The core is about to load a word that the DMA engine may have written.
  virtual void make_memory_current() = 0;
  /// It must not return.
  virtual void bad_address(std::uint32_t address) = 0;

  /// Only if the core was made to watch them.
  virtual void note_block(Extent block) = 0;

 protected:
  ~Bus() = default;
};

class Cpu {
 public:
  static constexpr unsigned stack_pointer = 1;

  struct Options {
    std::uint32_t preemptible_below;  ///< Code at or above this runs on when the budget is spent.
    bool watch_blocks;
  };

  Cpu(const Executable& executable, Bus& bus, const Options& options);
  Cpu(const Cpu&) = delete;
  Cpu& operator=(const Cpu&) = delete;
  ~Cpu() = default;

  void map_memory(Extent extent, std::byte* on_host, bool writable);
  void map_device(Extent extent);

  /// After a trap, `pc()` is just past the instruction that caused it.
  enum class Stop : std::uint8_t { budget_spent, trap, misaligned };
  Stop run();

  [[nodiscard]] std::uint32_t pc() const { return pc_; }
  void jump(std::uint32_t address) { pc_ = address; }

  /// The straight run of code that the core is in, or has just left.
  [[nodiscard]] Extent block() const { return block_; }

  [[nodiscard]] std::uint32_t general(unsigned number) const {
    return get(UC_PPC_REG_0 + static_cast<int>(number));
  }
  void set_general(unsigned number, std::uint32_t value) {
    set(UC_PPC_REG_0 + static_cast<int>(number), value);
  }
  [[nodiscard]] std::uint32_t link_register() const { return get(UC_PPC_REG_LR); }

  /// The bit by which a system call reports an error.
  void set_summary_overflow(bool failed);

  /// One set of all the registers, for an interrupt.
  void save_registers();
  void restore_registers();

 private:
  struct Device {
    Cpu* cpu;
    std::uint32_t start;
  };

  template <bool Watched>
  static void on_block(uc_engine* engine, std::uint64_t address, std::uint32_t bytes, void* cpu);
  static void on_trap(uc_engine* engine, std::uint32_t number, void* cpu);
  static bool on_bad_access(uc_engine* engine, uc_mem_type type, std::uint64_t address, int bytes,
                            std::int64_t value, void* cpu);
  static std::uint64_t on_device_load(uc_engine* engine, std::uint64_t offset, unsigned bytes,
                                      void* device);
  static void on_device_store(uc_engine* engine, std::uint64_t offset, unsigned bytes,
                              std::uint64_t value, void* device);

  template <typename Callback>
  void hook(int type, Callback* callback);
  [[nodiscard]] std::int64_t cycles_after_access(std::uint32_t address, unsigned bytes);

  [[nodiscard]] std::uint32_t get(int name) const;
  void set(int name, std::uint32_t value);

  const Executable& executable_;
  Bus& bus_;
  std::uint32_t preemptible_below_;
  Extent block_;
  std::uint32_t block_left_ = 0;  // from here on, the block has not reached a device
  std::uint32_t pc_;
  std::uint32_t saved_pc_ = 0;
  Stop stop_ = Stop::trap;
  std::deque<Device> devices_;
  std::unique_ptr<uc_engine, uc_err (*)(uc_engine*)> engine_{nullptr, uc_close};
  std::unique_ptr<uc_context, uc_err (*)(uc_context*)> saved_{nullptr, uc_context_free};
};

}  // namespace toroid::sim::ppc
