// Tells an observer of a rank's calls to MPI and DCMF, from the blocks of code that it runs.
#pragma once

#include <vector>

#include "emulated/program/executable.hpp"
#include "observe/rank_observer.hpp"

namespace toroid::sim::ppc {

/// The places in a program that matter to an observer. All its ranks share them.
class Landmarks {
 public:
  explicit Landmarks(const Executable& executable);

  /// The name of the call whose function starts there, or null.
  [[nodiscard]] const char* call_at(std::uint32_t address) const { return at(address).call; }

  /// The first `hal::note` at or after `address`, or the end of the code.
  [[nodiscard]] std::uint32_t next_note(std::uint32_t address) const {
    return at(address).next_note;
  }

  [[nodiscard]] const Executable& executable() const { return executable_; }

 private:
  struct Place {
    const char* call = nullptr;
    std::uint32_t next_note = 0;
  };

  [[nodiscard]] std::size_t index_of(std::uint32_t address) const {
    return (address - executable_.code().start) / instruction_bytes;
  }
  [[nodiscard]] const Place& at(std::uint32_t address) const { return places_[index_of(address)]; }

  const Executable& executable_;
  std::vector<Place> places_;
};

class CallWatch {
 public:
  /// The registers that tell one call from another.
  struct Frame {
    std::uint32_t return_address;
    std::uint32_t stack_pointer;

    friend bool operator==(const Frame&, const Frame&) = default;
  };

  CallWatch(const Landmarks& landmarks, RankObserver& observer)
      : landmarks_{landmarks}, observer_{observer} {}

  /// The block is about to run. Registers are slow to read, so `frame` is called only at need.
  template <typename ReadFrame>
  void note_block(Extent block, std::uint64_t cycle, ReadFrame frame) {
    const bool returns = !frames_.empty() && block.start == frames_.back().return_address;
    if (returns || landmarks_.call_at(block.start) != nullptr) [[unlikely]] {
      note_boundary(block.start, frame(), cycle);
    }
    if (landmarks_.next_note(block.start) < block.end) [[unlikely]] {
      pass_notes_on(block);
    }
    previous_block_ = block.start;
  }

 private:
  void note_boundary(std::uint32_t address, const Frame& frame, std::uint64_t cycle);
  void pass_notes_on(Extent block);

  const Landmarks& landmarks_;
  RankObserver& observer_;
  std::vector<Frame> frames_;
  std::uint32_t previous_block_ = 0;
};

}  // namespace toroid::sim::ppc
