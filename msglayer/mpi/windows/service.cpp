#include "mpi/windows/service.hpp"

#include "mpi/collectives/planning/reducer.hpp"

namespace toroid::mpi {
namespace {

struct alignas(hal::size::beat_bytes.value) Payload
    : std::array<std::byte, WindowOrder::most_bytes> {};

struct WaitingOrder : Pooled {
  void sent() {
    --Library::get().orders_waiting;
    delete this;
  }

  msg::Send send;
  Payload payload;
};

void answer(msg::Rank origin, hal::WirePointer cookie, const void* data = nullptr,
            std::size_t bytes = 0) {
  if (cookie.as<void>() != nullptr) {
    send_order(Library::get().stack.engine.peer(origin),
               {WindowOrder::kind_of(Verb::answer), 0, cookie, 0, 0, 0}, data, bytes);
  }
}

void describe(msg::Rank origin, const WindowOrder& order, msg::Context context) {
  const Window* const window = Library::get().open_windows.find(
      [&](const Window& each) { return each.comm->context == context; });
  if (window == nullptr) {
    hal::abort_job(1, "rank %u used a window that has been freed here", torus::index_of(origin));
  }
  const Extent* const found = window->flavour == MPI_WIN_FLAVOR_DYNAMIC
                                  ? window->attached_at(order.address.get(), 1)
                                  : &window->attachments.front().memory;
  const Extent memory = found != nullptr ? *found : Extent{};
  const WindowDescription description{
      memory.address, memory.bytes,
      static_cast<std::uint64_t>(hal::bus_address(memory_at(memory.address))),
      as_count(window->handle), as_count(window->unit)};
  answer(origin, order.cookie, &description, sizeof description);
}

/// In the order that they came, so that readers cannot starve a writer.
void grant_locks(Window& window) {
  while (!window.lock_requests.empty() &&
         (window.lock_holders == 0 ||
          (!window.is_locked_exclusively && window.lock_requests.front().kind == Lock::shared))) {
    const Window::LockRequest* const request = &window.lock_requests.pop_front();
    ++window.lock_holders;
    window.is_locked_exclusively = request->kind == Lock::exclusive;
    answer(request->origin, request->cookie);
    delete request;
  }
}

/// Applies the operation to one run, and notes what was there if `before` is given.
void update_run(std::byte* run, std::size_t bytes, Datatype& type, MPI_Op op,
                const std::byte* operand, std::byte* before) {
  const Data data = Data::of(run, type, bytes / type.size);
  if (before != nullptr) {
    data.pack(0, before, bytes);
  }
  if (op == MPI_REPLACE) {
    data.unpack(0, operand, bytes);
  } else if (op != MPI_NO_OP && type.is_dense()) {
    msg::combiner_for(operator_of(op), type.element)(operand, run, run, bytes / type.size);
  } else if (op != MPI_NO_OP) {
    // A run of a pair that has padding is one pair. The padding may be the program's own.
    std::array<Payload, 2> pairs{};
    const Data result = Data::of(pairs[1].data(), type, 1);
    Data::of(pairs[0].data(), type, 1).unpack(0, operand, bytes);
    data.copy_to(result);
    msg::combiner_for(operator_of(op), type.element)(pairs[0].data(), pairs[1].data(),
                                                     pairs[1].data(), 1);
    result.copy_to(data);
  }
}

void update(const Window& window, msg::Rank origin, const WindowOrder& order,
            const std::byte* operands) {
  Datatype& type = predefined_type(order.type());
  const Runs runs{memory_at(order.address.get()), order.count_and_bytes.get() & 0xffff,
                  order.count_and_bytes.get() >> 16, static_cast<std::int32_t>(order.stride.get())};
  const bool fetches = order.cookie.as<void>() != nullptr;
  MPI_Op op = MPI_OP_NULL + order.detail();
  Payload before;
  for (std::size_t index = 0; index < runs.count; ++index) {
    std::byte* const run = shifted(runs.start, static_cast<MPI_Aint>(index) * runs.stride);
    if (window.flavour == MPI_WIN_FLAVOR_DYNAMIC &&
        window.attached_at(reinterpret_cast<std::uintptr_t>(run), runs.bytes) == nullptr) {
      hal::abort_job(1, "rank %u reached for %zu bytes at %p, which are not attached to the window",
                     torus::index_of(origin), runs.bytes, static_cast<void*>(run));
    }
    if (order.verb() == Verb::swap_if_equal) {
      op = std::equal(run, run + runs.bytes, operands + runs.bytes, std::equal_to<>{}) ? MPI_REPLACE
                                                                                       : MPI_NO_OP;
    }
    update_run(run, runs.bytes, type, op, operands + index * runs.bytes,
               fetches ? before.data() + index * runs.bytes : nullptr);
  }
  answer(origin, order.cookie, before.data(), runs.count * runs.bytes);
}

void serve(void* /*context*/, const msg::Envelope& envelope, const std::byte* data) {
  const auto& order = *static_cast<const WindowOrder*>(envelope.info);
  if (order.verb() == Verb::answer) {
    auto* const awaited = order.cookie.as<Awaited>();
    awaited->take(data, envelope.bytes);
    delete awaited;
    return;
  }
  if (order.verb() == Verb::describe) {
    describe(envelope.source, order, reinterpret_cast<const hal::WireLong*>(data)->get());
    return;
  }
  auto& window = *static_cast<Window*>(Library::get().windows.find(as_int(order.window.get())));
  if (order.verb() == Verb::lock) {
    window.lock_requests.add(new Window::LockRequest{
        {}, nullptr, envelope.source, static_cast<Lock>(order.detail()), order.cookie});
    grant_locks(window);
  } else if (order.verb() == Verb::unlock) {
    --window.lock_holders;
    answer(envelope.source, order.cookie);
    grant_locks(window);
  } else if (order.verb() == Verb::confirm) {
    answer(envelope.source, order.cookie);
  } else {
    update(window, envelope.source, order, data);
  }
}

constexpr msg::Handler handler{serve, nullptr, nullptr, nullptr};

}  // namespace

void start_serving(Call& call, Window& window) {
  call.library().open_windows.push_front(window);
  call.engine().set_handler(msg::Dispatch::window, handler);
  call.stack().interrupts.request();
}

void stop_serving(Call& call, Window& window) {
  call.library().open_windows.take([&](const Window& each) { return &each == &window; });
  call.stack().interrupts.withdraw();
}

void send_order(msg::Peer& peer, const WindowOrder& order, const void* data, std::size_t bytes) {
  Library& library = Library::get();
  msg::Message message{msg::Dispatch::window, &order, sizeof order, data,
                       static_cast<std::uint32_t>(bytes)};
  if (msg::try_send_short(peer, message)) {
    return;
  }
  auto& waiting = *new WaitingOrder;
  ++library.orders_waiting;
  hal::copy(waiting.payload.data(), data, bytes);
  message.data = waiting.payload.data();
  waiting.send.prepare(peer, message, msg::short_protocol);
  waiting.send.start(library.stack.engine, msg::completion_of<&WaitingOrder::sent>(waiting));
}

}  // namespace toroid::mpi
