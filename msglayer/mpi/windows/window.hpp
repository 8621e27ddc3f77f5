// A window: this rank's memory that others may reach, and what it knows of theirs.
#pragma once

#include "mpi/base/call.hpp"

namespace toroid::mpi {

/// Memory that a window exposes, as the rank that owns it addresses it.
struct Extent {
  std::uint64_t address = 0;
  std::uint64_t bytes = 0;

  [[nodiscard]] bool holds(std::uint64_t first, std::uint64_t length) const {
    return first - address <= bytes && length <= bytes - (first - address);
  }
};

enum class Lock : std::uint8_t { none, shared, exclusive, unchecked };

/// Another member's side of a window. The record appears at first contact.
struct Target : Pooled {
  Target* next = nullptr;
  std::uint32_t member = 0;
  msg::Peer* peer = nullptr;
  MPI_Win window = MPI_WIN_NULL;  ///< Its own handle. Null until it has been asked.
  Extent memory;                  ///< Of a dynamic window, the part that was last asked about.
  hal::BusAddress bus_address{};
  std::uint32_t unit = 1;

  Lock lock = Lock::none;
  std::uint32_t accesses = 0;  ///< Those that are not locally complete.
  bool has_unconfirmed_puts = false;
  bool has_unconfirmed_orders = false;
};

class Targets {
 public:
  Targets() : buckets_{8} {}

  [[nodiscard]] Target* find(std::uint32_t member) const {
    return bucket_of(member).find([&](const Target& each) { return each.member == member; });
  }
  /// Makes the record if there is none.
  [[nodiscard]] Target& operator[](std::uint32_t member);

  void each(auto visit) const {
    for (const List<Target>& bucket : buckets_) {
      for (Target& target : bucket) {
        visit(target);
      }
    }
  }

 private:
  [[nodiscard]] List<Target>& bucket_of(std::uint32_t member) const {
    return buckets_[(member * 0x9e3779b1U >> 8) & (buckets_.size() - 1)];
  }

  Array<List<Target>> buckets_;
  std::size_t count_ = 0;
};

struct Window : Reporter {
  struct Attachment : Pooled {
    Attachment* next;
    Extent memory;
  };

  struct LockRequest : Pooled {
    LockRequest* next;
    msg::Rank origin;
    Lock kind;
    hal::WirePointer cookie;
  };

  /// The attached memory that holds those bytes, or null.
  [[nodiscard]] const Extent* attached_at(std::uint64_t first, std::uint64_t length) const;

  /// Whether an epoch is open on the target, with no lock still to be taken.
  [[nodiscard]] bool may_access(const Target& target) const {
    if (target.lock != Lock::none || lock_on_all != Lock::none) {
      return target.lock != Lock::none;
    }
    return is_fenced ||
           (accessed && accessed->members.member_of(target.peer->rank) != msg::Group::nobody);
  }

  /// A dynamic window's displacements are addresses.
  [[nodiscard]] std::uint64_t address_at(const Target& target, MPI_Aint displacement) const {
    const std::uint64_t start = flavour == MPI_WIN_FLAVOR_DYNAMIC ? 0 : target.memory.address;
    return static_cast<std::uintptr_t>(start) +
           static_cast<std::uintptr_t>(displacement) * target.unit;
  }

  Window* next = nullptr;
  Ref<Communicator> comm;  ///< Its own, for fences and the notes that open and close epochs.
  void* base = nullptr;
  MPI_Aint size = 0;
  int unit = 1;
  int flavour = MPI_WIN_FLAVOR_CREATE;
  List<Attachment> attachments;

  // As an origin.
  Targets targets;
  std::uint32_t accesses = 0;
  std::uint32_t answers_awaited = 0;
  std::uint32_t locks_held = 0;
  Lock lock_on_all = Lock::none;
  bool is_fenced = false;
  Ref<GroupObject> accessed;

  // As a target.
  Ref<GroupObject> exposed_to;
  std::uint32_t origins_completed = 0;
  std::uint32_t lock_holders = 0;
  bool is_locked_exclusively = false;
  List<LockRequest> lock_requests;
};

/// Errors go to its handler from here on. Null if there is no such window.
Window* window_for(Call& call, MPI_Win handle);

}  // namespace toroid::mpi
