#include "mpi/groups/communicator.hpp"

#include "mpi/base/library.hpp"

namespace toroid::mpi {
namespace {

constexpr msg::Context contexts_each = 4;

}  // namespace

GroupObject::GroupObject(std::span<const msg::Rank> ranks)
    : members{msg::Stack::current()->engine.pool(), ranks,
              msg::Stack::current()->engine.job().rank} {}

GroupObject::~GroupObject() { members.release(msg::Stack::current()->engine.pool()); }

void Communicator::open(msg::Context first) {
  msg::Stack& stack = *msg::Stack::current();
  context = first;
  is_ordinary = !is_inter() && !stack.engine.job().tuning.check_mpi;
  team.emplace(stack, members(), context + (members().rank_of(0) <= peers.rank_of(0) ? 1 : 3));
}

msg::Context context_numbered(std::uint64_t number) {
  return msg::first_mpi_context + number * contexts_each;
}

msg::Context propose_context() {
  constexpr std::uint64_t predefined = 2;
  Library& library = Library::get();
  const msg::Job& job = library.stack.engine.job();
  const msg::Context context = context_numbered(predefined + library.contexts_made++ * job.ranks +
                                                torus::index_of(job.rank));
  if (context > msg::last_context - contexts_each) {
    hal::abort_job(1, "MPI has run out of contexts, after making %llu communicators and windows",
                   static_cast<unsigned long long>(library.contexts_made));
  }
  return context;
}

Communicator* child_of(const Communicator& parent, GroupObject* own, GroupObject* other) {
  if (own->members.self == msg::Group::nobody || other->members.size == 0) {
    return nullptr;
  }
  auto* const child = new Communicator{own, other};
  child->errors = parent.errors;
  return child;
}

}  // namespace toroid::mpi
