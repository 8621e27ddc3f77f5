#include <algorithm>
#include <array>

#include "conformance/cases.hpp"

int main(int argc, char** argv) {
  using namespace toroid::test::conformance;
  using toroid::test::Case;
  constexpr std::array cases{Case{"registers", registers},
                             Case{"local_copy", local_copy},
                             Case{"memory_fifo", memory_fifo},
                             Case{"direct_put", direct_put},
                             Case{"remote_get", remote_get},
                             Case{"deposit", deposit},
                             Case{"refused_put", refused_put},
                             Case{"tree_broadcast", tree_broadcast},
                             Case{"tree_reduction", tree_reduction},
                             Case{"global_barrier", global_barrier},
                             Case{"short_protocol", short_protocol},
                             Case{"eager_protocol", eager_protocol},
                             Case{"rendezvous_protocol", rendezvous_protocol},
                             Case{"put_and_get", put_and_get},
                             Case{"interrupts", interrupts},
                             Case{"mpi_ring", mpi_ring},
                             Case{"mpi_collectives", mpi_collectives}};
  RANK_CHECK(argc == 2);
  const auto* const chosen = std::ranges::find(cases, argv[1], &Case::name);
  RANK_CHECK(chosen != cases.end());
  chosen->run();
  return 0;
}
