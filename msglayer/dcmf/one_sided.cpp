// Memory regions, Put and Get.
#include <algorithm>

#include "dcmf/messager.hpp"
#include "protocols/one_sided/get.hpp"
#include "protocols/one_sided/put.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

static_assert(sizeof(msg::Region) == sizeof(DCMF_Memregion_t));

msg::Region region_in(const DCMF_Memregion_t* memregion) {
  // Programs keep these in memory of any alignment.
  msg::Region region;
  __builtin_memcpy(&region, static_cast<const void*>(memregion), sizeof region);
  return region;
}

msg::Region checked_region(const char* call, const char* argument,
                           const DCMF_Memregion_t* memregion, msg::Rank owner, std::size_t offset,
                           std::size_t bytes) {
  const msg::Region region = region_in(memregion);
  if (region.owner() != owner) [[unlikely]] {
    hal::abort_job(1, "%s: %s must be a region of rank %u, and is one of rank %u", call, argument,
                   torus::index_of(owner), torus::index_of(region.owner()));
  }
  if (!region.holds(offset, bytes)) [[unlikely]] {
    hal::abort_job(1, "%s: %zu bytes at offset %zu are out of bounds: %s has %u bytes", call, bytes,
                   offset, argument, region.bytes());
  }
  return region;
}

struct GetRequest : Request {
  bool sequential;
  Turn turn;
  msg::Get get;

  static void admit(Request& request) {
    auto& self = static_cast<GetRequest&>(request);
    self.messager->sequencer.admit(self.turn, *self.get.peer, Turn::Kind::get, self.sequential,
                                   msg::completion_of<&GetRequest::start>(self));
  }

  void start() {
    get.done = msg::completion_of<&GetRequest::finish>(*this);
    start_get(messager->engine, get);
  }

  void finish() {
    messager->sequencer.settle(turn);
    call(callback);
  }
};

struct PutRequest : Request {
  bool sequential;
  DCMF_Callback_t acknowledgement;
  Turn turn;
  msg::Put put;
  msg::Get fence;

  static void admit(Request& request) {
    auto& self = static_cast<PutRequest&>(request);
    self.messager->sequencer.admit(self.turn, *self.put.peer, Turn::Kind::put, self.sequential,
                                   msg::completion_of<&PutRequest::start>(self));
  }

  void start() {
    put.done = callback_of(*this);
    start_put(messager->engine, put);
    if (acknowledgement.function != nullptr) {
      fence.aim(*put.peer, msg::layout::anywhere(put.peer->core, {}), nullptr, 0, true);
      fence.done = msg::completion_of<&PutRequest::acknowledge>(*this);
      start_get(messager->engine, fence);
    }
  }

  void acknowledge() const { call(acknowledgement); }
};

DCMF_Result register_one_sided(DCMF_Protocol_t* protocol, Registration::Kind kind,
                               bool is_provided) {
  if (!is_provided) {
    return DCMF_UNIMPL;
  }
  register_in<Registration>(protocol, kind).messager->sequencer.expect_one_sided();
  return DCMF_SUCCESS;
}

}  // namespace

DCMF_Result DCMF_Memregion_create(DCMF_Memregion_t* memregion, size_t* bytes_out, size_t bytes_in,
                                  void* base, uint64_t /*options*/) {
  const hal::InterruptMask mask;
  if (base == nullptr && bytes_in != 0) {
    return DCMF_INVAL;
  }
  Messager& messager = Messager::get();
  messager.sequencer.expect_one_sided();
  const msg::Region region = messager.regions.create(
      base, static_cast<std::uint32_t>(std::min<size_t>(bytes_in, UINT32_MAX)));
  __builtin_memcpy(static_cast<void*>(memregion), &region, sizeof region);
  if (bytes_out != nullptr) {
    *bytes_out = region.bytes();
  }
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Memregion_destroy(DCMF_Memregion_t* memregion) {
  const hal::InterruptMask mask;
  return Messager::get().regions.destroy(region_in(memregion)) ? DCMF_SUCCESS : DCMF_INVAL;
}

DCMF_Result DCMF_Memregion_query(DCMF_Memregion_t* memregion, size_t* bytes, void** base) {
  *bytes = region_in(memregion).bytes();
  *base = region_in(memregion).base();
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Put_register(DCMF_Protocol_t* protocol, DCMF_Put_Configuration_t* configuration) {
  return register_one_sided(protocol, Registration::Kind::put,
                            configuration->protocol <= DCMF_OVERSEND_PUT_PROTOCOL);
}

DCMF_Result DCMF_Get_register(DCMF_Protocol_t* protocol, DCMF_Get_Configuration_t* configuration) {
  return register_one_sided(protocol, Registration::Kind::get,
                            configuration->protocol <= DCMF_OVERSEND_GET_PROTOCOL);
}

DCMF_Result DCMF_Put(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                     DCMF_Consistency consistency, size_t rank, size_t bytes, DCMF_Memregion_t* src,
                     DCMF_Memregion_t* dst, size_t src_offset, size_t dst_offset,
                     DCMF_Callback_t cb_ack) {
  constexpr const char* name = "DCMF_Put";
  const hal::InterruptMask mask;
  Messager& messager = *registered(protocol, Registration::Kind::put, name).messager;
  msg::Peer& peer = peer_at(messager.engine, rank, name);

  auto& self = build_in<PutRequest>(request);
  static_cast<Request&>(self) = {PutRequest::admit, &messager, cb_done};
  self.sequential = consistency == DCMF_SEQUENTIAL_CONSISTENCY;
  self.acknowledgement = cb_ack;
  self.put.peer = &peer;
  self.put.from =
      checked_region(name, "src", src, messager.engine.job().rank, src_offset, bytes).base() +
      src_offset;
  self.put.to = checked_region(name, "dst", dst, peer.rank, dst_offset, bytes).at(dst_offset);
  self.put.bytes = static_cast<std::uint32_t>(bytes);
  PutRequest::admit(self);
  return DCMF_SUCCESS;
}

DCMF_Result DCMF_Get(DCMF_Protocol_t* protocol, DCMF_Request_t* request, DCMF_Callback_t cb_done,
                     DCMF_Consistency consistency, size_t rank, size_t bytes, DCMF_Memregion_t* src,
                     DCMF_Memregion_t* dst, size_t src_offset, size_t dst_offset) {
  constexpr const char* name = "DCMF_Get";
  const hal::InterruptMask mask;
  Messager& messager = *registered(protocol, Registration::Kind::get, name).messager;
  msg::Peer& peer = peer_at(messager.engine, rank, name);

  auto& self = build_in<GetRequest>(request);
  static_cast<Request&>(self) = {GetRequest::admit, &messager, cb_done};
  self.sequential = consistency == DCMF_SEQUENTIAL_CONSISTENCY;
  self.get.aim(
      peer, checked_region(name, "src", src, peer.rank, src_offset, bytes).at(src_offset),
      checked_region(name, "dst", dst, messager.engine.job().rank, dst_offset, bytes).base() +
          dst_offset,
      static_cast<std::uint32_t>(bytes), self.sequential);
  GetRequest::admit(self);
  return DCMF_SUCCESS;
}
