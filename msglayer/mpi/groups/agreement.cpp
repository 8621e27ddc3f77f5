#include "mpi/groups/agreement.hpp"

namespace toroid::mpi {
namespace {

struct Choice {
  hal::WireWord colour, key;
  hal::WireLong context;
};

/// Those who chose `colour`, by key. Lowers `context` to the first one's proposal.
GroupObject* chosen(const msg::Group& group, const Array<Choice>& choices, int colour,
                    msg::Context& context) {
  const Array<std::uint64_t> order{group.size};
  std::size_t size = 0;
  for (std::uint32_t member = 0; member < group.size; ++member) {
    if (choices[member].colour.get() == as_count(colour)) {
      order[size++] = hal::joined(choices[member].key.get() ^ 1U << 31, member);
    }
  }
  if (!std::ranges::is_sorted(order.first(size))) {
    std::ranges::make_heap(order.first(size));
    std::ranges::sort_heap(order.first(size));
  }
  if (size != 0) {
    context = std::min(context, choices[hal::low_word(order[0])].context.get());
  }
  const Array<msg::Rank> ranks{size};
  std::ranges::transform(order.first(size), ranks.begin(),
                         [&](std::uint64_t each) { return group.rank_of(hal::low_word(each)); });
  return new GroupObject{ranks};
}

}  // namespace

void synchronise(Call& call, Communicator& comm) {
  msg::Collective collective{*comm.team};
  collective.barrier();
  call.wait(collective);
}

void broadcast(Call& call, Communicator& comm, std::uint32_t root, void* buffer,
               std::size_t bytes) {
  msg::Collective collective{*comm.team};
  collective.broadcast(root, buffer, bytes);
  call.wait(collective);
}

void send_now(Call& call, msg::Rank to, const msg::Label& label, const void* data,
              std::size_t bytes) {
  msg::Transfer transfer;
  transfer.done = {};
  call.mailbox().send(transfer, to, label, data, static_cast<std::uint32_t>(bytes),
                      msg::SendMode::standard);
  call.wait(transfer);
}

void receive_now(Call& call, const msg::Label& label, void* buffer, std::size_t bytes) {
  msg::Transfer transfer;
  transfer.done = {};
  call.mailbox().receive(transfer, label, buffer, bytes);
  call.wait(transfer);
}

void Bridge::swap(Call& call, std::span<const std::byte> own, std::span<std::byte> other) const {
  constexpr auto purpose = Communicator::Purpose::leaders;
  if (as_count(local.self) == leader) {
    msg::Transfer incoming;
    incoming.done = {};
    call.mailbox().receive(incoming, between->own_label(remote_leader, purpose), other.data(),
                           other.size());
    send_now(call, between->peers.rank_of(remote_leader),
             between->own_label(as_count(between->self), purpose), own.data(), own.size());
    call.wait(incoming);
  }
  broadcast(call, local, leader, other.data(), other.size());
}

void swap_with_remote(Call& call, Communicator& comm, std::span<const std::byte> own,
                      std::span<std::byte> other) {
  Bridge{comm, 0, &comm, 0}.swap(call, own, other);
}

msg::Context agree_on_context(Call& call, Communicator& comm) {
  std::array<hal::WireLong, 1> own{propose_context()};
  broadcast(call, comm, 0, own.data(), sizeof own);
  std::array other = own;
  if (comm.is_inter()) {
    swap_with_remote(call, comm, std::as_bytes(std::span{own}),
                     std::as_writable_bytes(std::span{other}));
  }
  return std::min(own[0].get(), other[0].get());
}

void found(Call& call, Communicator& parent, Communicator* child) {
  if (!parent.is_inter()) {
    msg::Collective collective{*parent.team};
    collective.found(child != nullptr ? &*child->team : nullptr);
    call.wait(collective);
  }
}

Ref<Communicator> split(Call& call, Communicator& parent, int colour, int key) {
  const Array<Choice> choices{parent.members().size};
  choices[parent.self] = {as_count(colour), as_count(key), propose_context()};
  {
    msg::Collective collective{*parent.team};
    collective.allgather(
        {reinterpret_cast<std::byte*>(choices.data()), sizeof(Choice), 1, nullptr, nullptr});
    call.wait(collective);
  }
  msg::Context context = msg::last_context;
  const Ref<GroupObject> own = chosen(parent.members(), choices, colour, context);
  Ref<GroupObject> other = own;
  if (parent.is_inter()) {
    const Array<Choice> others{parent.peers.size};
    swap_with_remote(call, parent, std::as_bytes(std::span{choices}),
                     std::as_writable_bytes(std::span{others}));
    other = chosen(parent.peers, others, colour, context);
  }
  const Ref<Communicator> child =
      colour != MPI_UNDEFINED ? child_of(parent, own.get(), other.get()) : nullptr;
  if (child) {
    child->open(context);
  }
  found(call, parent, child.get());
  return child;
}

}  // namespace toroid::mpi
