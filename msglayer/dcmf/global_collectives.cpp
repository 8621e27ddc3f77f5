// Collectives over the whole job, on the same schedules as MPI's. They run one at a time.
#include <dcmf_globalcollectives.h>

#include <variant>

#include "collectives/trees.hpp"
#include "dcmf/messager.hpp"

using namespace toroid;        // NOLINT(google-build-using-namespace): the calls must be global.
using namespace toroid::dcmf;  // NOLINT(google-build-using-namespace)

namespace {

/// MPI's contexts count up from 0.
constexpr std::uint32_t context = UINT32_MAX;
constexpr int everyone = -1;

struct Type {
  msg::Element element;
  std::size_t bytes;
};

/// Indexed by DCMF_Dt.
constexpr std::array<Type, DCMF_LOC_2DOUBLE + 1> types{
    {{msg::Element::opaque, 0},
     {msg::Element::int8, 1},
     {msg::Element::uint8, 1},
     {msg::Element::int16, 2},
     {msg::Element::uint16, 2},
     {msg::Element::int32, 4},
     {msg::Element::uint32, 4},
     {msg::Element::int64, 8},
     {msg::Element::uint64, 8},
     {msg::Element::float32, 4},
     {msg::Element::float64, 8},
     {msg::Element::long_double, sizeof(long double)},
     {msg::Element::uint32, 4},
     {msg::Element::complex32, 8},
     {msg::Element::complex64, 16},
     {msg::Element::int_int, sizeof(msg::Located<int>)},
     {msg::Element::short_int, sizeof(msg::Located<short>)},
     {msg::Element::float_int, sizeof(msg::Located<float>)},
     {msg::Element::double_int, sizeof(msg::Located<double>)},
     {msg::Element::float_float, 8},
     {msg::Element::double_double, 16}}};

static_assert(DCMF_MINLOC - DCMF_MAX == static_cast<int>(msg::Operator::min_location),
              "the same order");

/// Too big for a request, so it comes from the pool while the collective runs.
struct Run {
  explicit Run(Messager& messager)
      : executor{messager.stack.mailbox, messager.world, context,
                 static_cast<std::int32_t>(messager.collectives_started++ & INT32_MAX)} {}

  msg::Executor executor;
  std::variant<msg::DisseminationBarrier, msg::BinomialBroadcast, msg::BinomialReduce,
               msg::DoublingAllreduce>
      schedule;
};

struct Collective : Request, msg::Operation {
  Registration::Kind kind;
  int root;
  msg::Reduction data;  // a broadcast uses only `output` and `bytes`
  Run* run;

  static void enqueue(Request& request) {
    request.messager->collectives.submit(request.messager->engine,
                                         static_cast<Collective&>(request), try_to_start);
  }

  static bool try_to_start(msg::Engine& engine, msg::Operation& operation) {
    auto& self = static_cast<Collective&>(operation);
    if (std::exchange(self.messager->collective_running, true)) {
      return false;
    }
    self.run = new (engine.pool().take(sizeof(Run))) Run{*self.messager};
    self.done = msg::completion_of<&Collective::finish>(self);
    self.run->executor.start(self.make_schedule(), msg::completion_of<&Collective::ran>(self));
    return true;
  }

  [[nodiscard]] msg::Schedule& make_schedule() const {
    msg::BlockPool& pool = messager->engine.pool();
    const auto member = static_cast<std::uint32_t>(root);
    if (kind == Registration::Kind::barrier) {
      return run->schedule.emplace<msg::DisseminationBarrier>();
    }
    if (kind == Registration::Kind::broadcast) {
      return run->schedule.emplace<msg::BinomialBroadcast>(messager->world, member, data.output,
                                                           data.bytes);
    }
    if (root == everyone) {
      return run->schedule.emplace<msg::DoublingAllreduce>(pool, messager->world, data);
    }
    return run->schedule.emplace<msg::BinomialReduce>(pool, member, data);
  }

  void ran() { messager->engine.finish(*this); }

  void finish() {
    if (const msg::Transfer* overrun = run->executor.overrun()) {
      hal::abort_job(1, "a global collective was given %zu bytes on rank %d, and %zu here",
                     overrun->bytes, overrun->label.source, overrun->capacity);
    }
    run->~Run();
    messager->engine.pool().give(run, sizeof(Run));
    messager->collective_running = false;
    messager->collectives.resume(messager->engine);
    call(callback);
  }
};

DCMF_Result start(const char* name, DCMF_Protocol_t* protocol, Registration::Kind kind,
                  DCMF_Request_t* request, const DCMF_Callback_t& callback, int root,
                  const msg::Reduction& data) {
  const hal::InterruptMask mask;
  auto& self = build_in<Collective>(request);
  static_cast<Request&>(self) = {Collective::enqueue, registered(protocol, kind, name).messager,
                                 callback};
  self.kind = kind;
  self.root = root;
  self.data = data;
  Collective::enqueue(self);
  return DCMF_SUCCESS;
}

/// The protocols that name the collective network need hardware that the model does not have.
DCMF_Result register_default(DCMF_Protocol_t* protocol, Registration::Kind kind, bool is_default) {
  if (!is_default) {
    return DCMF_UNIMPL;
  }
  register_in<Registration>(protocol, kind);
  return DCMF_SUCCESS;
}

}  // namespace

DCMF_Result DCMF_GlobalBarrier_register(DCMF_Protocol_t* protocol,
                                        DCMF_GlobalBarrier_Configuration_t* configuration) {
  return register_default(protocol, Registration::Kind::barrier,
                          configuration->protocol == DCMF_DEFAULT_GLOBALBARRIER_PROTOCOL);
}

DCMF_Result DCMF_GlobalBcast_register(DCMF_Protocol_t* protocol,
                                      DCMF_GlobalBcast_Configuration_t* configuration) {
  return register_default(protocol, Registration::Kind::broadcast,
                          configuration->protocol == DCMF_DEFAULT_GLOBALBCAST_PROTOCOL);
}

DCMF_Result DCMF_GlobalAllreduce_register(DCMF_Protocol_t* protocol,
                                          DCMF_GlobalAllreduce_Configuration_t* configuration) {
  return register_default(protocol, Registration::Kind::allreduce,
                          configuration->protocol == DCMF_DEFAULT_GLOBALALLREDUCE_PROTOCOL);
}

DCMF_Result DCMF_GlobalBarrier(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                               DCMF_Callback_t cb_done) {
  return start("DCMF_GlobalBarrier", protocol, Registration::Kind::barrier, request, cb_done,
               everyone, {});
}

DCMF_Result DCMF_GlobalBcast(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                             DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/, size_t root,
                             char* buffer, size_t bytes) {
  constexpr const char* name = "DCMF_GlobalBcast";
  require(root < DCMF_Messager_size(), name, "root", root, "not in the job");
  return start(name, protocol, Registration::Kind::broadcast, request, cb_done,
               static_cast<int>(root), {nullptr, 0, bytes, nullptr, buffer});
}

DCMF_Result DCMF_GlobalAllreduce(DCMF_Protocol_t* protocol, DCMF_Request_t* request,
                                 DCMF_Callback_t cb_done, DCMF_Consistency /*consistency*/,
                                 int root, const char* send, char* recv, unsigned count, DCMF_Dt dt,
                                 DCMF_Op op) {
  constexpr const char* name = "DCMF_GlobalAllreduce";
  require(root == everyone || static_cast<size_t>(root) < DCMF_Messager_size(), name, "root",
          static_cast<size_t>(root), "not in the job");
  require(dt < types.size(), name, "dt", dt, "not a built-in type");
  const msg::Combine combine =
      op >= DCMF_MAX && op <= DCMF_MINLOC
          ? combiner_for(static_cast<msg::Operator>(op - DCMF_MAX), types[dt].element)
          : nullptr;
  require(combine != nullptr, name, "op", op, "not defined for this type");
  return start(name, protocol, Registration::Kind::allreduce, request, cb_done, root,
               {combine, count, count * types[dt].bytes, send, recv});
}
