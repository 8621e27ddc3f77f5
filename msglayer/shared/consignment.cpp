#include "shared/consignment.hpp"

namespace toroid::shared {

void Consignment::add(Store& store, const Box& box, bool is_steady) {
  // Both ranks add in the order of the phase's accesses, so their items are in the same order.
  Item* item = items_.find([&](const Item& each) { return each.store == &store; });
  if (item == nullptr) {
    item = &items_.add(new Item);
    item->store = &store;
    item->is_steady = is_steady;
    Copies& copies = store.copies_with(rank_);
    item->valid = incoming_ == (purpose_ == Purpose::fetch) ? &copies.here : &copies.there;
  }
  item->declared.add(box);
  store.note_shared(box);
}

void Consignment::share_packing(const msg::List<Consignment>& others) {
  twin_ = others.find([&](const Consignment& other) {
    auto theirs = other.items_.begin();
    for (const Item& item : items_) {
      if (theirs == other.items_.end() || (*theirs).store != item.store ||
          !std::ranges::equal((*theirs).declared, item.declared)) {
        return false;
      }
      ++theirs;
    }
    return theirs == other.items_.end();
  });
}

/// Where some copies may be valid still. Returns whether everything moves even so.
bool Consignment::choose_some(Item& item) const {
  BoxSet& valid = item.valid->settled(item.store->era());
  item.moves_all = purpose_ == Purpose::write_back || valid.empty();
  if (!item.moves_all) {
    item.stale.assign(item.declared);
    item.stale.remove(valid);
  }
  valid.add(item.moving());
  return item.moves_all;
}

void Consignment::lay_out() {
  std::size_t boxes = 0;
  bool may_be_in_place = true;
  for (const Item& item : items_) {
    boxes += item.moving().boxes();
    may_be_in_place &= incoming_ || item.is_steady;
  }
  pieces_ = msg::Array<Pieces>{boxes};
  Pieces* next_pieces = pieces_.data();
  bytes_ = 0;
  for (const Item& item : items_) {
    for (const Box& box : item.moving()) {
      *next_pieces = item.store->pieces_of(box);
      bytes_ += next_pieces++->bytes();
    }
  }
  if (bytes_ > msg::most_message_bytes) {
    hal::abort_job(1, "a phase must move %zu bytes to or from rank %u, and the limit is %u", bytes_,
                   rank_, msg::most_message_bytes);
  }
  if (may_be_in_place && boxes != 0 && pieces_[0].runs.bytes == bytes_) {
    run_ = std::exchange(pieces_, {})[0].runs.start;
  } else {
    packed_ = msg::Array<std::byte>{bytes_};
    run_ = packed_.data();
  }
}

/// Returns whether all that was declared is to move.
[[gnu::always_inline]] inline bool Consignment::prepare(Runtime& runtime) {
  bool is_all = true;
  for (Item& item : items_) {
    if (item.valid->era != item.store->era()) [[likely]] {
      item.valid->era = item.store->era();
      item.valid->same_as = &item.declared;
      item.moves_all = true;
    } else {
      is_all &= choose_some(item);
    }
  }
  if (!is_all || laid_out_at_ != runtime.moves) [[unlikely]] {
    lay_out();
    laid_out_at_ = is_all ? runtime.moves : 0;
  }
  under_way_ = bytes_ != 0;
  transfer_.done.function = nullptr;
  return is_all;
}

std::size_t Consignment::receive(Runtime& runtime, std::int32_t tag) {
  static_cast<void>(prepare(runtime));
  if (under_way_) {
    runtime.bytes_received += bytes_;
    runtime.stack.mailbox.receive(
        transfer_, {msg::shared_context, static_cast<std::int32_t>(rank_), tag}, run_, bytes_);
  }
  return bytes_;
}

void Consignment::send(Runtime& runtime, std::int32_t tag) {
  const bool is_all = prepare(runtime);
  if (!under_way_) {
    return;
  }
  const std::byte* data = twin_->run_;
  if (!is_all || twin_->packed_whole_in_ != runtime.rounds) {
    std::byte* end = run_;
    for (const Pieces& pieces : pieces_) {
      end = pieces.gather(end);
    }
    data = run_;
    packed_whole_in_ = is_all ? runtime.rounds : 0;
  }
  runtime.stack.mailbox.send(
      transfer_, msg::Rank{rank_},
      {msg::shared_context, static_cast<std::int32_t>(runtime.everyone.self), tag}, data,
      static_cast<std::uint32_t>(bytes_), msg::SendMode::standard);
}

void Consignment::wait_and_unpack(Runtime& runtime, const char* phase) {
  runtime.stack.engine.wait_until([&] { return transfer_.finished; },
                                  [&] {
                                    hal::Waiting note = transfer_.waiting(phase);
                                    note.tag = hal::Waiting::unknown;
                                    return note;
                                  });
  if (transfer_.bytes != transfer_.capacity) {
    hal::abort_job(1, "%s: rank %u has not run the same phases on the same arrays as this one",
                   phase, rank_);
  }
  if (incoming_) {
    const std::byte* from = run_;
    for (const Pieces& pieces : pieces_) {
      from = pieces.scatter(from);
    }
  }
}

unsigned long long bytes_received() {
  const hal::InterruptMask mask;
  return Runtime::get().bytes_received;
}

}  // namespace toroid::shared
