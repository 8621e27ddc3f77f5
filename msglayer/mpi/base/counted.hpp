// Counted objects in the engine's pool.
#pragma once

#include "memory/storage.hpp"
#include "stack.hpp"

namespace toroid::mpi {

using msg::Array;
using msg::List;
using msg::Pooled;

/// Deleted with the last Ref to it.
struct Counted : Pooled {
  Counted() = default;
  Counted(const Counted&) = delete;
  Counted& operator=(const Counted&) = delete;
  virtual ~Counted() = default;

  void drop();

  std::uint32_t references = 0;
};

template <typename Kind>
class Ref {
 public:
  Ref() = default;

  // NOLINTNEXTLINE(google-explicit-constructor): the count is in the object.
  Ref(Kind* object) : object_{object} {
    if (object_ != nullptr) {
      ++object_->references;
    }
  }

  Ref(const Ref& other) : Ref{other.get()} {}

  Ref& operator=(Ref other) {
    std::swap(object_, other.object_);
    return *this;
  }

  ~Ref() {
    if (object_ != nullptr) {
      object_->drop();
    }
  }

  [[nodiscard]] Kind* get() const { return static_cast<Kind*>(object_); }
  Kind* operator->() const { return get(); }
  Kind& operator*() const { return *get(); }
  explicit operator bool() const { return object_ != nullptr; }

 private:
  Counted* object_ = nullptr;
};

/// A number from a program's argument or for its result, as the stack counts.
[[nodiscard]] constexpr std::uint32_t as_count(int value) {
  return static_cast<std::uint32_t>(value);
}
[[nodiscard]] constexpr int as_int(std::size_t value) { return static_cast<int>(value); }

}  // namespace toroid::mpi
