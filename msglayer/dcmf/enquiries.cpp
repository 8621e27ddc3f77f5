// Topology, time and channels.
#include "dcmf/messager.hpp"

using toroid::dcmf::Messager;
namespace hal = toroid::hal;
namespace torus = toroid::torus;

namespace {

const toroid::msg::Job& job() { return Messager::get().engine.job(); }

bool is_torus(DCMF_Network network) {
  return network == DCMF_DEFAULT_NETWORK || network == DCMF_TORUS_NETWORK;
}

}  // namespace

size_t DCMF_Messager_rank() { return hal::personality().rank; }
size_t DCMF_Messager_size() { return hal::personality().ranks; }

DCMF_Result DCMF_Messager_rank2network(size_t rank, DCMF_Network network,
                                       DCMF_NetworkCoord_t* out) {
  if (rank >= job().ranks || !is_torus(network)) {
    return DCMF_INVAL;
  }
  const torus::Place place = job().map.place_of(static_cast<torus::Rank>(rank));
  out->network = DCMF_TORUS_NETWORK;
  out->torus = {place.node[0], place.node[1], place.node[2], place.core};
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Messager_network2rank(const DCMF_NetworkCoord_t* coordinates, size_t* rank,
                                       DCMF_Network* out) {
  const auto& at = coordinates->torus;
  const torus::Coordinates& size = job().shape.size;
  if (!is_torus(coordinates->network) || at.x >= size[0] || at.y >= size[1] || at.z >= size[2] ||
      at.t >= hal::personality().ranks_per_node) {
    return DCMF_INVAL;
  }
  const auto narrow = [](size_t coordinate) { return static_cast<std::uint32_t>(coordinate); };
  const std::uint32_t found = torus::index_of(
      job().map.rank_at({{narrow(at.x), narrow(at.y), narrow(at.z)}, narrow(at.t)}));
  if (found >= job().ranks) {
    return DCMF_INVAL;
  }
  *rank = found;
  if (out != nullptr) {
    *out = DCMF_TORUS_NETWORK;
  }
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Hardware(DCMF_Hardware_t* out) {
  const hal::Personality& personality = hal::personality();
  const torus::Shape& shape = job().shape;
  *out = {};
  out->lrank = personality.rank;
  out->lsize = personality.ranks;
  out->prank = torus::index_of(shape.node_at(job().place.node)) + job().place.core * shape.nodes();
  out->psize = shape.nodes() * personality.ranks_per_node;
  out->tSize = personality.ranks_per_node;
  out->tCoord = job().place.core;
  for (unsigned axis = 0; axis < torus::axes; ++axis) {
    out->Size[torus::axes - axis] = shape.size[axis];
    out->Coord[torus::axes - axis] = job().place.node[axis];
    out->Torus[torus::axes - axis] = shape.wraps ? 1 : 0;
  }
  // There are no I/O nodes, so the whole job is one set.
  out->rankInPset = personality.rank;
  out->sizeOfPset = personality.ranks;
  out->clockMHz = hal::cycles_per_second / 1'000'000;
  out->memSize = personality.memory_mib;
  job().write_node_name(out->name);
  return DCMF_SUCCESS;
}

double DCMF_Timer() { return hal::seconds_in(hal::cycles()); }
double DCMF_Tick() { return 1.0 / hal::cycles_per_second; }
unsigned long long DCMF_Timebase() { return hal::cycles(); }

int DCMF_Messager_use_channel(unsigned channel) { return DCMF_Channel_acquire(channel); }

DCMF_Result DCMF_Channel_info(DCMF_Protocol_t* /*protocol*/, unsigned* base, unsigned* count,
                              unsigned* current) {
  *base = 0;
  *count = 1;
  *current = 0;
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Channel_acquire(unsigned channel) {
  return channel == 0 || channel == DCMF_CHANNEL_ALL ? DCMF_SUCCESS : DCMF_INVAL;
}
DCMF_Result DCMF_Channel_release() { return DCMF_SUCCESS; }
unsigned DCMF_Channel_current() { return 0; }
