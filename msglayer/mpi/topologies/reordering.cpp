#include "mpi/topologies/reordering.hpp"

#include "mpi/groups/agreement.hpp"

namespace toroid::mpi {
namespace {

class PoolWorkspace final : public torus::Workspace {
  struct Block : Pooled {
    Block* next;
    Array<std::byte> bytes;
  };

  void* take(std::size_t bytes) override {
    return blocks_.add(new Block{{}, nullptr, Array<std::byte>{bytes}}).bytes.data();
  }

  List<Block> blocks_;
};

/// For each member, its new rank.
Array<hal::WireWord> ranks_for(const Communicator& parent, std::uint32_t size,
                               std::span<const torus::Flow> flows,
                               const std::optional<torus::Grid>& grid) {
  // About a tenth of a second of one core, on a machine of hundreds of nodes.
  constexpr std::uint64_t steps_for_each_rank = 4000;
  const msg::Job& job = Library::get().stack.engine.job();
  const Array<torus::Place> places{size};
  for (std::uint32_t member = 0; member < size; ++member) {
    places[member] = job.map.place_of(parent.members().rank_of(member));
  }
  PoolWorkspace workspace;
  const torus::Placement placement =
      find_placement({job.shape, hal::personality().axis_slowdown, hal::personality().regions,
                      places, flows, grid, steps_for_each_rank * std::min(size, 1024U)},
                     workspace);
  Array<hal::WireWord> ranks{size};
  for (std::uint32_t rank = 0; rank < size; ++rank) {
    ranks[placement.is_clearly_better() ? placement.place_of_task[rank] : rank] = rank;
  }
  return ranks;
}

}  // namespace

int reordered_rank(Call& call, Communicator& parent, std::uint32_t size,
                   std::span<const torus::Flow> flows, const std::optional<torus::Grid>& grid) {
  const Array<hal::WireWord> ranks =
      parent.self == 0 ? ranks_for(parent, size, flows, grid) : Array<hal::WireWord>{size};
  broadcast(call, parent, 0, ranks.data(), std::span{ranks}.size_bytes());
  return as_count(parent.self) < size ? as_int(ranks[parent.self].get()) : parent.self;
}

int mapped_rank(const Communicator& parent, std::uint32_t size, std::span<const torus::Flow> flows,
                const std::optional<torus::Grid>& grid) {
  return as_count(parent.self) < size
             ? as_int(ranks_for(parent, size, flows, grid)[parent.self].get())
             : MPI_UNDEFINED;
}

}  // namespace toroid::mpi
