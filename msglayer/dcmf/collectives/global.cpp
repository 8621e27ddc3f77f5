// Collectives over the whole job. They share one geometry, which the first registration makes.
#include <dcmf_globalcollectives.h>

#include "dcmf/collectives/geometry.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

using Kind = Registration::Kind;
using Task = CollectiveRequest::Task;

constexpr std::uint32_t world_id = UINT32_MAX;
constexpr int everyone = -1;

/// Each kind has its default protocol, and then that of the collective network.
DCMF_Result register_global(DCMF_Protocol_t* protocol, Kind kind, unsigned which) {
  if (which > 1) {
    return DCMF_UNIMPL;
  }
  const hal::InterruptMask mask;
  Messager& messager = Messager::get();
  if (messager.world == nullptr) {
    const msg::Job& job = messager.engine.job();
    messager.world = new (hal::allocate(sizeof(Geometry)))
        Geometry{{msg::Rank{0}, job.ranks, job.rank}, world_id};
  }
  return register_collective(protocol, kind,
                             which == 0 ? msg::Algorithm::automatic : msg::Algorithm::tree);
}

}  // namespace

DCMF_Result DCMF_GlobalBarrier_register(DCMF_Protocol_t* protocol,
                                        DCMF_GlobalBarrier_Configuration_t* configuration) {
  return register_global(protocol, Kind::barrier, configuration->protocol);
}

DCMF_Result DCMF_GlobalBcast_register(DCMF_Protocol_t* protocol,
                                      DCMF_GlobalBcast_Configuration_t* configuration) {
  return register_global(protocol, Kind::broadcast, configuration->protocol);
}

DCMF_Result DCMF_GlobalAllreduce_register(DCMF_Protocol_t* protocol,
                                          DCMF_GlobalAllreduce_Configuration_t* configuration) {
  return register_global(protocol, Kind::allreduce, configuration->protocol);
}

DCMF_Result DCMF_GlobalBarrier(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                               DCMF_Callback_t cb_done) {
  const msg::Algorithm preferred = preference_of(protocol, Kind::barrier, "DCMF_GlobalBarrier");
  return Messager::get().world->start(request, preferred, cb_done, {Task::barrier});
}

DCMF_Result DCMF_GlobalBcast(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                             DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/, size_t root,
                             char* buffer, size_t bytes) {
  constexpr const char* name = "DCMF_GlobalBcast";
  const msg::Algorithm preferred = preference_of(protocol, Kind::broadcast, name);
  Geometry& world = *Messager::get().world;
  return world.start(
      request, preferred, cb_done,
      {Task::broadcast, world.member_at(root, name), {nullptr, 0, bytes, nullptr, buffer}});
}

DCMF_Result DCMF_GlobalAllreduce(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                                 DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                                 int root, const char* send, char* recv, unsigned count, DCMF_Dt dt,
                                 DCMF_Op op) {
  constexpr const char* name = "DCMF_GlobalAllreduce";
  const msg::Algorithm preferred = preference_of(protocol, Kind::allreduce, name);
  Geometry& world = *Messager::get().world;
  return world.start(request, preferred, cb_done,
                     {root == everyone ? Task::allreduce : Task::reduce,
                      root == everyone ? 0 : world.member_at(static_cast<size_t>(root), name),
                      reduction_of(name, send, recv, count, dt, op)});
}
