// Work in progress, and the one way in which it waits for a resource.
#pragma once

#include "dma/ring.hpp"
#include "memory/chain.hpp"

namespace toroid::msg {

class Engine;

/// It runs inside `Engine::advance`, and may start operations. It may free or reuse the operation
/// that has finished, so nothing touches that afterwards.
struct Completion {
  void (*function)(void* context);
  void* context;

  void operator()() const { function(context); }
};

/// A Completion that calls a member function of `owner`.
template <auto Member, typename Owner>
[[nodiscard]] Completion completion_of(Owner& owner) {
  return {[](void* context) { (static_cast<Owner*>(context)->*Member)(); }, &owner};
}

/// The caller owns this storage, and lends it to the stack until `done` has been called.
struct Operation {
  /// Takes the next step, or does nothing and returns false for want of a resource.
  using Step = bool (*)(Engine&, Operation&);

  Operation* next;
  Step step;
  Completion done;
  dma::RingIndex mark;
};

/// The operations that wait for one resource. Having no room is never an error, and the queue has
/// no limit, because each operation brings its own storage. They go on in the order that they came.
class Backlog {
 public:
  [[nodiscard]] bool empty() const { return waiting_.empty(); }
  [[nodiscard]] const Operation* first() const { return waiting_.first(); }

  void submit(Engine& engine, Operation& operation, Operation::Step step) {
    if (!empty() || !step(engine, operation)) {
      operation.step = step;
      waiting_.push_back(operation);
    }
  }

  /// Returns how many went on.
  unsigned resume(Engine& engine) {
    unsigned resumed = 0;
    for (; !empty(); ++resumed) {
      // A step that succeeds may put the operation on another list, so take it off this one first.
      Operation& operation = waiting_.pop_front();
      if (!operation.step(engine, operation)) {
        waiting_.push_front(operation);
        break;
      }
    }
    return resumed;
  }

 private:
  Chain<Operation> waiting_;
};

}  // namespace toroid::msg
