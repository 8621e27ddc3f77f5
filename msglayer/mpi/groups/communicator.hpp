// Groups and communicators, and the contexts that keep their messages apart.
#pragma once

#include <optional>

#include "collectives/collective.hpp"
#include "mpi/base/object.hpp"

namespace toroid::mpi {

struct GroupObject : Object {
  explicit GroupObject(const msg::Group& group) : members{group} {}
  explicit GroupObject(std::span<const msg::Rank> ranks);
  ~GroupObject() override;

  msg::Group members;
};

/// What a kind of topology does not use is empty.
struct Topology : Counted {
  int kind = MPI_UNDEFINED;
  Array<int> sizes, periods;
  Array<int> index, edges;
  Array<int> sources, destinations;
  Array<int> source_weights, destination_weights;
  bool weighted = false;
};

struct Communicator : Reporter {
  /// An intracommunicator's two groups are the same object.
  Communicator(GroupObject* own, GroupObject* other)
      : local{own}, remote{other}, peers{other->members}, self{as_int(own->members.self)} {}

  /// It can be used from here on.
  void open(msg::Context first);

  [[nodiscard]] bool is_inter() const { return local.get() != remote.get(); }
  [[nodiscard]] const msg::Group& members() const { return local->members; }

  /// For MPI's own messages between members. The first tags number the collectives' exchanges.
  static constexpr std::int32_t exchange_tags = 1 << 30;
  enum class Purpose : std::int32_t { check = exchange_tags, founding, leaders };
  [[nodiscard]] msg::Label own_label(std::uint32_t source, Purpose purpose) const {
    return {context + 2, as_int(source), static_cast<std::int32_t>(purpose)};
  }

  Ref<GroupObject> local, remote;
  msg::Group peers;  ///< Those of `remote`, a load nearer.
  std::int32_t self;
  msg::Context context = 0;
  bool is_ordinary = false;  ///< Its collectives are the team's, with nothing to check or add.
  std::uint32_t exchanges = 0;
  Ref<Topology> topology;
  std::optional<msg::Team> team;  ///< Of `local`.
};

/// Each communicator has four contexts. They are never reused, so freeing one needs no agreement.
[[nodiscard]] msg::Context context_numbered(std::uint64_t number);

/// One that no other rank will ever propose.
[[nodiscard]] msg::Context propose_context();

/// Null unless this rank is in `own` and `other` has members. It inherits the error handler.
[[nodiscard]] Communicator* child_of(const Communicator& parent, GroupObject* own,
                                     GroupObject* other);

}  // namespace toroid::mpi
