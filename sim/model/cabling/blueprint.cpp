#include "model/cabling/blueprint.hpp"

#include <fmt/format.h>

#include "machine/geometry.hpp"
#include "model/partition.hpp"
#include "os/host_memory.hpp"
#include "team/hosts.hpp"

namespace toroid::sim {

Blueprint::Blueprint(Description description, const torus::Shape& size, std::uint64_t first_seed,
                     const std::vector<std::uint8_t>& cores)
    : machine{std::move(description)},
      shape{size},
      seed{first_seed},
      wiring{shape, machine.regions, machine.axis_slowdown, cores} {
  require_faults_fit(machine.faults, shape, wiring);
  wiring.route_around(machine.faults);
}

void require_room_for(const torus::Shape& shape, std::uint32_t ranks,
                      std::uint64_t bytes_per_rank) {
  const std::uint64_t for_nodes = shape.nodes() * Partition::footprint_per_node();
  const std::string machine = fmt::format("a {} machine", size_text(shape.size));
  require_host_memory(for_nodes / hosts(), machine);
  require_host_memory((for_nodes + ranks * bytes_per_rank) / hosts(),
                      fmt::format("{} with {} ranks", machine, ranks));
}

}  // namespace toroid::sim
