#include "mpi/windows/access.hpp"

#include "protocols/one_sided/put.hpp"

namespace toroid::mpi {
namespace {

/// These bound the memory that orders take, here and at the targets.
constexpr std::uint32_t most_answers_awaited = 64;
constexpr std::uint32_t most_orders_waiting = 16;

template <typename Operation>
struct Piece : Pooled {
  explicit Piece(Access& whole) : access{&whole} {
    operation.done = msg::completion_of<&Piece::finished>(*this);
  }

  void finished() { delete this; }

  Ref<Access> access;
  Operation operation;
  msg::Loan loan;
};

}  // namespace

struct Access::Answer final : Awaited {
  Answer(Access& whole, std::size_t start) : access{&whole}, offset{start} {
    ++access->window_.answers_awaited;
  }

  void take(const std::byte* data, std::size_t bytes) override {
    --access->window_.answers_awaited;
    if (bytes != 0) {
      access->result.unpack(offset, data, bytes);
    }
  }

  Ref<Access> access;
  std::size_t offset;
};

Access::Access(Window& window, Target& target) : window_{window}, target_{target} {
  ++window_.accesses;
  ++target_.accesses;
}

Access::~Access() {
  --window_.accesses;
  --target_.accesses;
  if (request != nullptr) {
    request->transfer.finish();
  }
}

void Access::order(Call& call, WindowOrder order, const void* data, std::size_t bytes,
                   bool wants_answer, std::size_t offset) {
  call.wait_for_count(window_.answers_awaited, most_answers_awaited);
  call.wait_for_count(call.library().orders_waiting, most_orders_waiting);
  order.window = as_count(target_.window);
  order.cookie =
      hal::WirePointer{wants_answer ? static_cast<Awaited*>(new Answer{*this, offset}) : nullptr};
  // An answer confirms everything that was sent before its order.
  target_.has_unconfirmed_orders = !wants_answer;
  target_.has_unconfirmed_puts &= !wants_answer;
  send_order(*target_.peer, order, data, bytes);
}

dma::Location Access::location_of(std::uint64_t address) const {
  return msg::layout::anywhere(target_.peer->core,
                               hal::BusAddress{static_cast<std::uint64_t>(target_.bus_address) +
                                               (address - target_.memory.address)});
}

void Access::put(msg::Engine& engine, const std::byte* from, std::uint64_t address,
                 std::size_t bytes) {
  auto& piece = *new Piece<msg::Put>{*this};
  msg::Put& put = piece.operation;
  put.peer = target_.peer;
  put.from = from;
  put.to = location_of(address);
  put.bytes = static_cast<std::uint32_t>(bytes);
  target_.has_unconfirmed_puts = true;
  engine.pins().lend(piece.loan, put.done, from, put.bytes);
  start_put(engine, put);
}

void Access::get(msg::Engine& engine, std::byte* into, std::uint64_t address, std::size_t bytes) {
  auto& piece = *new Piece<msg::Get>{*this};
  msg::Get& get = piece.operation;
  get.aim(*target_.peer, location_of(address), into, static_cast<std::uint32_t>(bytes), false);
  engine.pins().lend(piece.loan, get.done, into, get.bytes);
  start_get(engine, get);
}

Target& target_for(Call& call, Window& window, std::uint32_t member) {
  Target& target = window.targets[member];
  if (target.peer == nullptr) {
    target.peer = &call.engine().peer(window.comm->members().rank_of(member));
    look_up(call, window, target, 0);
  }
  return target;
}

void look_up(Call& call, Window& window, Target& target, std::uint64_t address) {
  WindowDescription description{};
  {
    const Ref<Access> access = new Access{window, target};
    const hal::WireLong context = window.comm->context;
    access->result = Data::packed(&description, sizeof description);
    access->order(call, {WindowOrder::kind_of(Verb::describe), 0, {}, address, 0, 0}, &context,
                  sizeof context, true);
  }
  call.wait_for_count(target.accesses);
  target.window = as_int(description.window.get());
  target.memory = {description.address.get(), description.bytes.get()};
  target.bus_address = hal::BusAddress{description.bus_address.get()};
  target.unit = description.unit.get();
}

void start_order(Call& call, Window& window, Target& target, Verb verb, Lock lock) {
  const Ref<Access> access = new Access{window, target};
  access->order(call,
                {WindowOrder::kind_of(verb, static_cast<std::uint32_t>(lock)), 0, {}, 0, 0, 0},
                nullptr, 0, true);
}

void start_flush(Call& call, Window& window, Target& target) {
  if (target.has_unconfirmed_orders) {
    start_order(call, window, target, Verb::confirm);
  } else if (std::exchange(target.has_unconfirmed_puts, false)) {
    const Ref<Access> access = new Access{window, target};
    access->get(call.engine(), nullptr, target.memory.address, 0);
  }
}

void flush_all(Call& call, Window& window) {
  window.targets.each([&](Target& target) { start_flush(call, window, target); });
  call.wait_for_count(window.accesses);
}

}  // namespace toroid::mpi
