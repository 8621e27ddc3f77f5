// A node's cores. DMA group n belongs to core n, and reaches that core's memory.
#pragma once

#include <algorithm>
#include <array>

#include "job/core.hpp"

namespace toroid::sim {

class ComputeBoard final : public Board {
 public:
  ComputeBoard(torus::NodeId node, Crew& crew) : node_{node}, crew_{crew} {}

  void seat(unsigned core, Core& occupant) {
    cores_.at(core) = &occupant;
    first_ = first_ != nullptr ? first_ : &occupant;
  }

  /// A group with no rank of its own belongs to the node's lowest rank.
  [[nodiscard]] Core* owner_of(unsigned group) const {
    return cores_[group] != nullptr ? cores_[group] : first_;
  }

  void read_memory(unsigned group, std::uint64_t address, std::span<std::byte> into) override {
    owner_of(group)->read_memory(address, into);
  }

  void write_memory(unsigned group, std::uint64_t address,
                    std::span<const std::byte> from) override {
    owner_of(group)->write_memory(address, from);
  }

  void register_read(unsigned core, std::uint32_t value, Tick now) override {
    cores_[core]->register_read(value, now);
  }

  void line_read(unsigned core, const hal::Line& line, Tick now) override {
    cores_[core]->line_read(line, now);
  }

  void signal_cores(unsigned events, unsigned interrupts, Tick now) override {
    for (unsigned group = 0; group < cores_.size(); ++group) {
      if (cores_[group] != nullptr) {
        cores_[group]->set_interrupt_line((interrupts >> group & 1) != 0, now);
      }
      if ((events >> group & 1) != 0) {
        owner_of(group)->signal_event(now);
      }
    }
  }

  void machine_check() override { crew_.faulted = std::min(crew_.faulted.value_or(node_), node_); }

 private:
  torus::NodeId node_;
  Crew& crew_;
  std::array<Core*, hal::size::groups> cores_{};
  Core* first_ = nullptr;
};

}  // namespace toroid::sim
