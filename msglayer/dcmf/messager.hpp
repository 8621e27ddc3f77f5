// The state of DCMF on a rank, and what its registrations and requests have in common.
#pragma once

#include <dcmf.h>

#include <new>

#include "dcmf/order.hpp"
#include "memory/regions.hpp"
#include "stack.hpp"

namespace toroid::dcmf {

inline constexpr unsigned most_quads = 7;

class Geometry;

class Messager {
 public:
  /// It starts at first use: programs that also use MPI never initialise it.
  [[nodiscard]] static Messager& get() {
    msg::Stack* const stack = msg::Stack::current();
    return stack != nullptr && stack->dcmf != nullptr ? *stack->dcmf : start();
  }

  /// Reserves the next numbers, which match on every rank that registers in the same order.
  [[nodiscard]] msg::Dispatch take_dispatches(unsigned count);

  void set_interrupts(bool on);

  msg::Stack& stack;
  msg::Engine& engine;
  msg::Regions regions;
  Sequencer sequencer;

  bool initialized = false;
  bool finalized = false;
  bool interrupts = false;
  unsigned critical_depth = 0;
  bool masked_before_critical = false;

  Geometry* world = nullptr;  ///< Of the global collectives.

 private:
  explicit Messager(msg::Stack& started);
  static Messager& start();

  unsigned next_dispatch_ = static_cast<unsigned>(msg::Dispatch::first_free);
};

/// The first member of whatever lives in a DCMF_Protocol_t.
struct Registration {
  enum class Kind : std::uint32_t {
    send = 0x7001d001,
    control,
    put,
    get,
    multicast,
    many_to_many,
    barrier,
    broadcast,
    allreduce,
    group_barrier,
    group_broadcast,
    group_reduce,
    group_allreduce,
    group_alltoall
  };

  Kind kind;
  Messager* messager;
};

/// The base of whatever lives in a DCMF_Request_t.
struct Request {
  void (*launch)(Request&);  ///< Starts it, and starts it again for DCMF_Restart.
  Messager* messager;
  DCMF_Callback_t callback;
};

inline void call(const DCMF_Callback_t& callback) {
  if (callback.function != nullptr) {
    callback.function(callback.clientdata, nullptr);
  }
}

/// A Completion that calls a request's callback.
[[nodiscard]] inline msg::Completion callback_of(Request& request) {
  return {[](void* context) { call(static_cast<Request*>(context)->callback); }, &request};
}

/// Begins the life of an `Object` in the caller's storage. Its members are not set.
template <typename Object, typename Storage>
[[nodiscard]] Object& build_in(Storage* storage) {
  static_assert(sizeof(Object) <= sizeof(Storage));
  static_assert(alignof(Object) <= alignof(Storage));
  return *new (static_cast<void*>(storage)) Object;
}

template <typename Object>
Object& register_in(DCMF_Protocol_t* protocol, Registration::Kind kind) {
  auto& registration = build_in<Object>(protocol);
  registration.kind = kind;
  registration.messager = &Messager::get();
  return registration;
}

/// Programs seldom look at what these calls return, and would wait for ever for a callback. So an
/// operation with a bad argument ends the job, and says which.
inline void require(bool holds, const char* call, const char* argument, std::size_t value,
                    const char* fault) {
  if (!holds) [[unlikely]] {
    hal::abort_job(1, "%s: %s is %zd, which is %s", call, argument,
                   static_cast<std::ptrdiff_t>(value), fault);
  }
}

template <typename Object = Registration>
[[nodiscard]] const Object& registered(const DCMF_Protocol_t* protocol, Registration::Kind kind,
                                       const char* call) {
  const auto& registration = *reinterpret_cast<const Object*>(protocol);
  if (registration.kind != kind) [[unlikely]] {
    hal::abort_job(1, "%s: the protocol has not been registered for this call", call);
  }
  return registration;
}

[[nodiscard]] inline msg::Peer& peer_at(msg::Engine& engine, std::size_t rank, const char* call) {
  require(rank < engine.job().ranks, call, "rank", rank, "not in the job");
  return engine.peer(static_cast<msg::Rank>(rank));
}

inline void require_message(const char* call, std::size_t bytes, unsigned quads) {
  require(quads <= most_quads, call, "count", quads, "more than 7 quads");
  require(bytes <= msg::most_message_bytes, call, "bytes", bytes, "past the limit of 2147483647");
}

}  // namespace toroid::dcmf
