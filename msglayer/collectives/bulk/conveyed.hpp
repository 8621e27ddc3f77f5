// The base of the long collectives, which take the conveyor and give it back.
#pragma once

#include <algorithm>

#include "collectives/bulk/conveyor.hpp"

namespace toroid::msg {

/// A collective that needs the conveyor on every member. They first agree that all have it, with
/// their windows open, and that all have the same length; if not, they all do it another way. None
/// waits for the conveyor, so teams that start in different orders cannot deadlock.
class Conveyed : public Schedule {
 public:
  bool next_round(Executor& round) final;

 protected:
  Conveyed(std::size_t sent, std::size_t received, bool refuses = false)
      : votes_{refuses ? 1U : 0U, static_cast<std::uint32_t>(std::max(sent, received)),
               ~static_cast<std::uint32_t>(std::min(sent, received))} {}
  ~Conveyed() = default;

  virtual void open_windows(Executor& round) = 0;
  virtual bool next_conveyed_round(Executor& round) = 0;
  virtual void push_substitute(Executor& round) = 0;

  Conveyor* conveyor_ = nullptr;

 private:
  enum class Stage : std::uint8_t { start, convey, substitute };

  /// The greatest of each is taken.
  struct Votes {
    std::uint32_t refused, bytes, inverted_bytes;
  };

  Votes votes_;
  Stage stage_ = Stage::start;
};

}  // namespace toroid::msg
