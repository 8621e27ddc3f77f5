// One message between two ranks in a phase: all the boxes, of all the arrays, that go one way.
#pragma once

#include "shared/runtime.hpp"
#include "shared/store.hpp"

namespace toroid::shared {

class Consignment : public msg::Pooled {
 public:
  /// Copies are fetched before a phase, and written back to their homes after it.
  enum class Purpose : std::uint8_t { fetch, write_back };

  Consignment(std::uint32_t rank, Purpose purpose, bool incoming)
      : rank_{rank}, purpose_{purpose}, incoming_{incoming} {}

  [[nodiscard]] std::uint32_t rank() const { return rank_; }

  /// `is_steady` if nothing changes those elements while they are being sent.
  void add(Store& store, const Box& box, bool is_steady);

  /// If an earlier one has the same elements, the two are packed once.
  void share_packing(const msg::List<Consignment>& others);

  /// Each moves whatever is not valid already. `receive` returns how many bytes that is.
  std::size_t receive(Runtime& runtime, std::int32_t tag);
  void send(Runtime& runtime, std::int32_t tag);

  /// It takes in what has reached the rank, but never waits.
  [[nodiscard]] bool has_arrived(Runtime& runtime) const {
    while (under_way_ && !transfer_.finished) {
      if (runtime.stack.engine.advance() == 0) {
        return false;
      }
    }
    return true;
  }

  void finish(Runtime& runtime, const char* phase) {
    if (std::exchange(under_way_, false) && (incoming_ || !transfer_.finished)) {
      wait_and_unpack(runtime, phase);
    }
  }

  Consignment* next = nullptr;
  std::size_t first_slice = SIZE_MAX;  ///< The first that needs it.

 private:
  struct Item : msg::Pooled {
    ~Item() {
      if (valid->same_as == &declared) {
        valid->settled(store->era());
      }
    }

    Item* next = nullptr;
    Store* store = nullptr;
    Holding* valid = nullptr;  ///< The copies that the rank which is not their home has.
    bool is_steady = false;
    bool moves_all = false;
    BoxSet declared, stale;

    [[nodiscard]] const BoxSet& moving() const { return moves_all ? declared : stale; }
  };

  [[nodiscard]] bool prepare(Runtime& runtime);
  [[nodiscard]] bool choose_some(Item& item) const;
  void wait_and_unpack(Runtime& runtime, const char* phase);
  void lay_out();

  std::uint32_t rank_;
  Purpose purpose_;
  bool incoming_;
  bool under_way_ = false;
  msg::List<Item> items_;

  // The last layout, which serves again while everything moves and the arrays stay where they are.
  std::uint64_t laid_out_at_ = 0;
  std::uint64_t packed_whole_in_ = 0;  ///< The round.
  const Consignment* twin_ = this;
  std::size_t bytes_ = 0;
  std::byte* run_ = nullptr;
  msg::Array<Pieces> pieces_;  ///< Empty if the message is a run of an array's own memory.
  msg::Array<std::byte> packed_;
  msg::Transfer transfer_;
};

}  // namespace toroid::shared
