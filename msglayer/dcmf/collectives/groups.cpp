// Collectives over a geometry of the program's own.
#include <dcmf_collectives.h>

#include <algorithm>

#include "dcmf/collectives/geometry.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

using msg::Algorithm;
using Kind = Registration::Kind;
using Task = CollectiveRequest::Task;

/// What a DCMF_Geometry_t holds.
struct Handle {
  static constexpr std::uint32_t live = 0x7001d6e0;

  std::uint32_t mark;
  Geometry* geometry;
};

Geometry& geometry_in(DCMF_Geometry_t* storage, const char* call) {
  const auto& handle = *reinterpret_cast<Handle*>(storage);
  if (handle.mark != Handle::live) [[unlikely]] {
    hal::abort_job(1, "%s: the geometry has not been initialised, or has been freed", call);
  }
  return *handle.geometry;
}

/// Each list of protocols is in runs that prefer one algorithm.
struct Run {
  unsigned last;
  Algorithm algorithm;
};

DCMF_Result register_from(std::initializer_list<Run> runs, unsigned which,
                          DCMF_CollectiveProtocol_t* protocol, Kind kind) {
  const Run* const run =
      std::ranges::find_if(runs, [&](const Run& each) { return which <= each.last; });
  return run == runs.end() ? DCMF_UNIMPL : register_collective(protocol, kind, run->algorithm);
}

void check_members(const char* call, std::span<const unsigned> ranks, msg::Engine& engine) {
  const std::size_t bytes = engine.job().ranks / 8 + 1;
  auto* const seen = static_cast<std::uint8_t*>(engine.pool().take(bytes));
  __builtin_memset(seen, 0, bytes);
  for (const unsigned rank : ranks) {
    require(rank < engine.job().ranks, call, "a rank", rank, "not in the job");
    require((seen[rank / 8] >> rank % 8 & 1) == 0, call, "a rank", rank, "listed twice");
    seen[rank / 8] |= static_cast<std::uint8_t>(1U << rank % 8);
  }
  const unsigned own = torus::index_of(engine.job().rank);
  require((seen[own / 8] >> own % 8 & 1) != 0, call, "this rank", own, "not in the list");
  engine.pool().give(seen, bytes);
}

DCMF_Result broadcast(const char* name, DCMF_CollectiveProtocol_t* protocol,
                      DCMF_CollectiveRequest_t* request, const DCMF_Callback_t& cb_done,
                      DCMF_Geometry_t* geometry, unsigned root, char* buffer, unsigned bytes) {
  Geometry& members = geometry_in(geometry, name);
  return members.start(
      request, preference_of(protocol, Kind::group_broadcast, name), cb_done,
      {Task::broadcast, members.member_at(root, name), {nullptr, 0, bytes, nullptr, buffer}});
}

msg::Blocks blocks_of(const char* buffer, const unsigned* lengths, const unsigned* displacements,
                      std::uint32_t count) {
  for (std::uint32_t member = 0; member < count; ++member) {
    const unsigned most = std::max(lengths[member], displacements[member]);
    require(most <= INT32_MAX, "DCMF_Alltoallv", "a length or displacement", most,
            "past the limit of 2147483647");
  }
  return {reinterpret_cast<std::byte*>(const_cast<char*>(buffer)), 1, 0,
          reinterpret_cast<const int*>(lengths), reinterpret_cast<const int*>(displacements)};
}

}  // namespace

DCMF_Result DCMF_Collective_initialize() { return DCMF_SUCCESS; }

DCMF_Result DCMF_Geometry_initialize(DCMF_Geometry_t* geometry, unsigned id, const unsigned* ranks,
                                     unsigned nranks, DCMF_CollectiveProtocol_t** barriers,
                                     unsigned nbarriers,
                                     DCMF_CollectiveProtocol_t** /*local_barriers*/,
                                     unsigned /*nlocal_barriers*/,
                                     DCMF_CollectiveRequest_t* /*barrier_storage*/,
                                     unsigned /*numcolors*/, unsigned /*is_world*/) {
  constexpr const char* name = "DCMF_Geometry_initialize";
  const hal::InterruptMask mask;
  msg::Engine& engine = Messager::get().engine;
  require(id != UINT32_MAX, name, "id", id, "kept for the global collectives");
  check_members(name, {ranks, nranks}, engine);
  const msg::Group group{
      engine.pool(), {reinterpret_cast<const msg::Rank*>(ranks), nranks}, engine.job().rank};
  auto* const made = new (engine.pool().take(sizeof(Geometry))) Geometry{group, id};
  if (nbarriers != 0) {
    made->barrier = preference_of(barriers[0], Kind::group_barrier, name);
  }
  build_in<Handle>(geometry) = {Handle::live, made};
  return DCMF_SUCCESS;
}

int DCMF_Geometry_analyze(DCMF_Geometry_t* geometry, DCMF_CollectiveProtocol_t* protocol) {
  const hal::InterruptMask mask;
  msg::Team& team = geometry_in(geometry, "DCMF_Geometry_analyze").team;
  const auto& registration = *reinterpret_cast<const CollectiveRegistration*>(protocol);
  const bool is_registered =
      registration.kind >= Kind::group_barrier && registration.kind <= Kind::group_alltoall;
  return is_registered &&
                 (registration.preferred != Algorithm::rectangle || team.footprint().is_full())
             ? 1
             : 0;
}

DCMF_Result DCMF_Geometry_free(DCMF_Geometry_t* geometry) {
  const hal::InterruptMask mask;
  Geometry& members = geometry_in(geometry, "DCMF_Geometry_free");
  if (!members.settle()) {
    hal::abort_job(1, "DCMF_Geometry_free: a collective on the geometry has not finished");
  }
  members.~Geometry();
  Messager::get().engine.pool().give(&members, sizeof members);
  build_in<Handle>(geometry) = {};
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Barrier_register(DCMF_CollectiveProtocol_t* protocol,
                                  DCMF_Barrier_Configuration_t* configuration) {
  return register_from({{DCMF_GI_BARRIER_PROTOCOL, Algorithm::tree},
                        {DCMF_LOCKBOX_BARRIER_PROTOCOL, Algorithm::doubling}},
                       configuration->protocol, protocol, Kind::group_barrier);
}

DCMF_Result DCMF_Barrier(DCMF_Geometry_t* geometry, DCMF_Callback_t cb_done,
                         DCMF_Consistency /*consistency*/) {
  Geometry& members = geometry_in(geometry, "DCMF_Barrier");
  return members.start(nullptr, members.barrier, cb_done, {Task::barrier});
}

DCMF_Result DCMF_Broadcast_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Broadcast_Configuration_t* configuration) {
  return register_from(
      {{DCMF_TREE_DPUT_BROADCAST_PROTOCOL, Algorithm::tree},
       {DCMF_TORUS_BINOMIAL_BROADCAST_PROTOCOL_SINGLETH, Algorithm::binomial},
       {DCMF_TORUS_RECTANGLE_BROADCAST_PROTOCOL_DPUT_SINGLETH, Algorithm::rectangle}},
      configuration->protocol, protocol, Kind::group_broadcast);
}

DCMF_Result DCMF_Broadcast(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                           DCMF_Geometry_t* geometry, unsigned root, char* buffer, unsigned bytes) {
  return broadcast("DCMF_Broadcast", protocol, request, cb_done, geometry, root, buffer, bytes);
}

DCMF_Result DCMF_AsyncBroadcast_register(DCMF_CollectiveProtocol_t* protocol,
                                         DCMF_AsyncBroadcast_Configuration_t* configuration) {
  return register_from({{DCMF_TORUS_ASYNCBROADCAST_BINOMIAL_PROTOCOL, Algorithm::binomial},
                        {DCMF_TORUS_ASYNCBROADCAST_RECTANGLE_PROTOCOL, Algorithm::rectangle}},
                       configuration->protocol, protocol, Kind::group_broadcast);
}

DCMF_Result DCMF_AsyncBroadcast(DCMF_CollectiveProtocol_t* protocol,
                                DCMF_CollectiveRequest_t* request, DCMF_Callback_t cb_done,
                                DCMF_Consistency /*consistency*/, DCMF_Geometry_t* geometry,
                                unsigned root, char* buffer, unsigned bytes) {
  return broadcast("DCMF_AsyncBroadcast", protocol, request, cb_done, geometry, root, buffer,
                   bytes);
}

DCMF_Result DCMF_Allreduce_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Allreduce_Configuration_t* configuration) {
  return register_from({{DCMF_TREE_DPUT_PIPELINED_ALLREDUCE_PROTOCOL, Algorithm::tree},
                        {DCMF_TORUS_ASYNC_SHORT_BINOMIAL_ALLREDUCE_PROTOCOL, Algorithm::doubling},
                        {DCMF_TORUS_RRING_DPUT_ALLREDUCE_PROTOCOL_SINGLETH, Algorithm::rectangle}},
                       configuration->protocol, protocol, Kind::group_allreduce);
}

DCMF_Result DCMF_Allreduce(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                           DCMF_Geometry_t* geometry, const char* send, char* recv, unsigned count,
                           DCMF_Dt dt, DCMF_Op op) {
  constexpr const char* name = "DCMF_Allreduce";
  return geometry_in(geometry, name)
      .start(request, preference_of(protocol, Kind::group_allreduce, name), cb_done,
             {Task::allreduce, 0, reduction_of(name, send, recv, count, dt, op)});
}

DCMF_Result DCMF_Reduce_register(DCMF_CollectiveProtocol_t* protocol,
                                 DCMF_Reduce_Configuration_t* configuration) {
  return register_from({{DCMF_TREE_REDUCE_PROTOCOL, Algorithm::tree},
                        {DCMF_TORUS_BINOMIAL_REDUCE_PROTOCOL, Algorithm::binomial},
                        {DCMF_TORUS_RECTANGLE_RING_REDUCE_PROTOCOL, Algorithm::rectangle}},
                       configuration->protocol, protocol, Kind::group_reduce);
}

DCMF_Result DCMF_Reduce(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                        DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                        DCMF_Geometry_t* geometry, unsigned root, const char* send, char* recv,
                        unsigned count, DCMF_Dt dt, DCMF_Op op) {
  constexpr const char* name = "DCMF_Reduce";
  Geometry& members = geometry_in(geometry, name);
  return members.start(
      request, preference_of(protocol, Kind::group_reduce, name), cb_done,
      {Task::reduce, members.member_at(root, name), reduction_of(name, send, recv, count, dt, op)});
}

DCMF_Result DCMF_Alltoallv_register(DCMF_CollectiveProtocol_t* protocol,
                                    DCMF_Alltoallv_Configuration_t* configuration) {
  return register_from({{DCMF_TORUS_ALLTOALLV_PROTOCOL, Algorithm::automatic}},
                       configuration->protocol, protocol, Kind::group_alltoall);
}

DCMF_Result DCMF_Alltoallv(DCMF_CollectiveProtocol_t* protocol, DCMF_CollectiveRequest_t* request,
                           DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                           DCMF_Geometry_t* geometry, const char* sndbuf, const unsigned* sndlens,
                           const unsigned* sdispls, char* rcvbuf, const unsigned* rcvlens,
                           const unsigned* rdispls, unsigned* /*sndcounters*/,
                           unsigned* /*rcvcounters*/) {
  constexpr const char* name = "DCMF_Alltoallv";
  Geometry& members = geometry_in(geometry, name);
  const msg::Group& group = members.group;
  require(sndlens[group.self] <= rcvlens[group.self], name, "the length sent to this rank itself",
          sndlens[group.self], "more than it receives");
  return members.start(request, preference_of(protocol, Kind::group_alltoall, name), cb_done,
                       {Task::alltoall,
                        0,
                        {},
                        blocks_of(sndbuf, sndlens, sdispls, group.size),
                        blocks_of(rcvbuf, rcvlens, rdispls, group.size)});
}
