// The blocking steps with which members build communicators and windows.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

void synchronise(Call& call, Communicator& comm);
void broadcast(Call& call, Communicator& comm, std::uint32_t root, void* buffer, std::size_t bytes);
void send_now(Call& call, msg::Rank to, const msg::Label& label, const void* data,
              std::size_t bytes);
void receive_now(Call& call, const msg::Label& label, void* buffer, std::size_t bytes);

/// Joins a group to another through their leaders, each of which tells its own what it hears.
struct Bridge {
  void swap(Call& call, std::span<const std::byte> own, std::span<std::byte> other) const;

  Communicator& local;
  std::uint32_t leader;
  const Communicator* between;  ///< It has both leaders. Only they use these two.
  std::uint32_t remote_leader;
};

/// The first member of each group of an intercommunicator gives `own`, and all get the other's.
void swap_with_remote(Call& call, Communicator& comm, std::span<const std::byte> own,
                      std::span<std::byte> other);

/// The proposal of the first member, or the lesser of the two first members'.
[[nodiscard]] msg::Context agree_on_context(Call& call, Communicator& comm);

/// Every member of the parent calls this, with the child that it has joined or null.
void found(Call& call, Communicator& parent, Communicator* child);

[[nodiscard]] Ref<Communicator> split(Call& call, Communicator& parent, int colour, int key);

}  // namespace toroid::mpi
