#include "team/team.hpp"

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "input/usage_error.hpp"

namespace toroid::sim {
namespace {

Parcel joined(std::span<const Parcel> parcels) {
  Parcel all;
  for (const Parcel& parcel : parcels) {
    all.insert(all.end(), parcel.begin(), parcel.end());
  }
  return all;
}

}  // namespace

std::span<Parcel> Team::swap() { return swap_with(Word::goes_on); }

Parcel Team::pool(const Parcel& own) {
  std::ranges::fill(outgoing_, own);
  return joined(swap());
}

Parcel Team::gather(Parcel own) {
  outgoing_[0] = std::move(own);
  return joined(swap());
}

std::uint64_t Team::most(std::uint64_t own) {
  return std::ranges::max(pool_all<std::uint64_t>({own}));
}

void Team::give_up(const std::exception& error) {
  if (!failure_) {
    const std::string_view cause = error.what();
    std::ranges::fill(outgoing_, Parcel{cause.begin(), cause.end()});
    swap_with(dynamic_cast<const UsageError*>(&error) != nullptr ? Word::misused : Word::failed);
  }
  std::rethrow_exception(failure_);
}

std::span<Parcel> Team::swap_with(Word word) {
  for (Parcel& parcel : outgoing_) {
    push(parcel, word);
  }
  try {
    transport_.exchange(outgoing_, incoming_);
  } catch (const std::exception&) {
    failure_ = std::current_exception();
    throw;
  }
  incoming_[index()].swap(outgoing_[index()]);
  std::ranges::for_each(outgoing_, &Parcel::clear);
  for (Parcel& parcel : incoming_) {
    if (const auto heard = pop<Word>(parcel); heard != Word::goes_on) {
      if (&parcel == &incoming_[index()]) {
        // Its own error keeps its type, for a caller that expects it.
        failure_ = std::current_exception();
        std::rethrow_exception(failure_);
      }
      const std::string cause{parcel.begin(), parcel.end()};
      failure_ = heard == Word::misused ? std::make_exception_ptr(UsageError{"{}", cause})
                                        : std::make_exception_ptr(std::runtime_error{cause});
      std::rethrow_exception(failure_);
    }
  }
  return incoming_;
}

}  // namespace toroid::sim
