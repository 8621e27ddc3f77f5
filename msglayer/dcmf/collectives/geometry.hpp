// A team as DCMF has it: its collectives run one at a time, and so finish in order.
#pragma once

#include "collectives/collective.hpp"
#include "dcmf/messager.hpp"

namespace toroid::dcmf {

struct CollectiveRegistration : Registration {
  msg::Algorithm preferred;
};

struct CollectiveRequest : Request, msg::Operation {
  enum class Task : std::uint8_t { found, barrier, broadcast, reduce, allreduce, alltoall };

  /// A broadcast uses only `output` and `bytes` of the data.
  struct Arguments {
    Task task;
    std::uint32_t root = 0;  ///< A member.
    msg::Reduction data{};
    msg::Blocks outgoing{}, incoming{};
  };

  Geometry* geometry;
  msg::Algorithm preferred;
  Arguments arguments;
  bool is_pooled;  ///< The caller had no storage to lend.
};

class Geometry {
 public:
  /// It starts to found its team, which later collectives wait for.
  Geometry(const msg::Group& members, std::uint32_t id);
  Geometry(const Geometry&) = delete;
  Geometry& operator=(const Geometry&) = delete;
  ~Geometry();

  /// `request` is a DCMF_Request_t, or null.
  DCMF_Result start(void* request, msg::Algorithm preferred, const DCMF_Callback_t& callback,
                    const CollectiveRequest::Arguments& arguments);

  /// Advances until the founding is over, which needs only that the other members have begun it.
  /// Returns false if the program has collectives of its own unfinished.
  [[nodiscard]] bool settle();

  [[nodiscard]] std::uint32_t member_at(std::size_t root, const char* call) const;

  msg::Group group;
  msg::Team team;
  msg::Algorithm barrier = msg::Algorithm::automatic;

 private:
  static void enqueue(Request& request);
  static bool try_to_start(msg::Engine& engine, msg::Operation& operation);
  void begin(const CollectiveRequest::Arguments& arguments);
  void ran();
  void finish();

  msg::Backlog waiting_;
  CollectiveRequest* current_ = nullptr;
  msg::Collective* running_ = nullptr;  // too big for a request, so it comes from the pool
};

[[nodiscard]] msg::Reduction reduction_of(const char* call, const char* send, char* recv,
                                          unsigned count, DCMF_Dt dt, DCMF_Op op);

DCMF_Result register_collective(DCMF_Protocol_t* protocol, Registration::Kind kind,
                                msg::Algorithm preferred);
[[nodiscard]] msg::Algorithm preference_of(const DCMF_Protocol_t* protocol, Registration::Kind kind,
                                           const char* call);

}  // namespace toroid::dcmf
