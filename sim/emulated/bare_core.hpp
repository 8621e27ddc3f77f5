// Runs a bare image. It has the core's supervisor state and the control system's mailbox, and no
// system call is served.
#pragma once

#include "emulated/emulated_core.hpp"

namespace toroid::sim::ppc {

class BareCore final : public EmulatedCore {
 public:
  BareCore(const Seat& seat, const Load& load);

 private:
  void end_slice() override;
  bool carry_out(Instruction instruction) override;
  void store_device(std::uint32_t address, std::uint32_t value) override;

  [[nodiscard]] std::uint32_t* special_register(unsigned number);
  void set_machine_state(std::uint32_t state);
  void take_external_interrupt();

  std::uint32_t machine_state_ = 0;
  std::uint32_t return_address_ = 0;
  std::uint32_t return_state_ = 0;
  std::uint32_t vector_prefix_ = 0;
  std::uint32_t external_vector_ = 0;
  std::uint32_t cause_ = 0;
};

}  // namespace toroid::sim::ppc
