#include "dcmf/collectives/geometry.hpp"

namespace toroid::dcmf {
namespace {

using Task = CollectiveRequest::Task;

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

}  // namespace

Geometry::Geometry(const msg::Group& members, std::uint32_t id)
    : group{members}, team{Messager::get().stack, group, id} {
  start(nullptr, msg::Algorithm::automatic, {}, {Task::found});
}

Geometry::~Geometry() { group.release(team.engine().pool()); }

DCMF_Result Geometry::start(void* request, msg::Algorithm preferred,
                            const DCMF_Callback_t& callback,
                            const CollectiveRequest::Arguments& arguments) {
  const hal::InterruptMask mask;
  auto& self = request != nullptr
                   ? build_in<CollectiveRequest>(static_cast<DCMF_Request_t*>(request))
                   : team.engine().pool().make<CollectiveRequest>();
  static_cast<Request&>(self) = {enqueue, &Messager::get(), callback};
  self.geometry = this;
  self.preferred = preferred;
  self.arguments = arguments;
  self.is_pooled = request == nullptr;
  enqueue(self);
  return DCMF_SUCCESS;
}

void Geometry::enqueue(Request& request) {
  auto& self = static_cast<CollectiveRequest&>(request);
  self.geometry->waiting_.submit(self.messager->engine, self, try_to_start);
}

bool Geometry::try_to_start(msg::Engine& engine, msg::Operation& operation) {
  auto& request = static_cast<CollectiveRequest&>(operation);
  Geometry& self = *request.geometry;
  if (self.current_ != nullptr) {
    return false;
  }
  self.current_ = &request;
  request.done = msg::completion_of<&Geometry::finish>(self);
  self.running_ = new (engine.pool().take(sizeof(msg::Collective)))
      msg::Collective{self.team, msg::completion_of<&Geometry::ran>(self), request.preferred};
  self.begin(request.arguments);
  return true;
}

void Geometry::begin(const CollectiveRequest::Arguments& arguments) {
  switch (arguments.task) {
    case Task::found:
      return running_->found(&team);
    case Task::barrier:
      return running_->barrier();
    case Task::broadcast:
      return running_->broadcast(arguments.root, arguments.data.output, arguments.data.bytes);
    case Task::reduce:
      return running_->reduce(arguments.root, arguments.data);
    case Task::allreduce:
      return running_->allreduce(arguments.data);
    case Task::alltoall:
      hal::copy(arguments.incoming.at(group.self), arguments.outgoing.at(group.self),
                arguments.outgoing.bytes_of(group.self));
      return running_->alltoall(arguments.outgoing, arguments.incoming);
  }
}

void Geometry::ran() { team.engine().finish(*current_); }

void Geometry::finish() {
  if (const msg::Transfer* overrun = running_->overrun()) {
    hal::abort_job(
        1, "a collective was given %zu bytes on rank %u, and %zu here", overrun->bytes,
        torus::index_of(group.rank_of(static_cast<std::uint32_t>(overrun->label.source))),
        overrun->capacity);
  }
  msg::Engine& engine = team.engine();
  CollectiveRequest& request = *std::exchange(current_, nullptr);
  const DCMF_Callback_t callback = request.callback;
  engine.pool().discard(*running_);
  if (request.is_pooled) {
    engine.pool().discard(request);
  }
  waiting_.resume(engine);
  call(callback);
}

bool Geometry::settle() {
  team.engine().wait_until(
      [&] { return current_ == nullptr || current_->arguments.task != Task::found; },
      [] { return hal::Waiting{"DCMF_Geometry_free"}; });
  return current_ == nullptr;
}

std::uint32_t Geometry::member_at(std::size_t root, const char* call) const {
  require(root < team.engine().job().ranks, call, "root", root, "not in the job");
  const std::uint32_t member = group.member_of(static_cast<msg::Rank>(root));
  require(member != msg::Group::nobody, call, "root", root, "not in the geometry");
  return member;
}

msg::Reduction reduction_of(const char* call, const char* send, char* recv, unsigned count,
                            DCMF_Dt dt, DCMF_Op op) {
  require(dt < types.size(), call, "dt", dt, "not a built-in type");
  const auto how = static_cast<msg::Operator>(op - DCMF_MAX);
  const msg::Combine combine =
      op >= DCMF_MAX && op <= DCMF_MINLOC ? combiner_for(how, types[dt].element) : nullptr;
  require(combine != nullptr, call, "op", op, "not defined for this type");
  return {combine, count, count * types[dt].bytes, send, recv, how, types[dt].element};
}

DCMF_Result register_collective(DCMF_Protocol_t* protocol, Registration::Kind kind,
                                msg::Algorithm preferred) {
  register_in<CollectiveRegistration>(protocol, kind).preferred = preferred;
  return DCMF_SUCCESS;
}

msg::Algorithm preference_of(const DCMF_Protocol_t* protocol, Registration::Kind kind,
                             const char* call) {
  return registered<CollectiveRegistration>(protocol, kind, call).preferred;
}

}  // namespace toroid::dcmf
