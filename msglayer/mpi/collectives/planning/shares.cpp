#include "mpi/collectives/planning/shares.hpp"

namespace toroid::mpi {

Shares Shares::equal(const void* buffer, int count, MPI_Datatype datatype) {
  return {Kind::equal, {buffer, count, datatype}};
}

Shares Shares::same(const Buffer& buffer) { return {Kind::same, buffer}; }

Shares Shares::varying(const void* buffer, const int* counts, const int* displacements,
                       MPI_Datatype datatype) {
  Shares shares{Kind::varying, {buffer, 0, datatype}};
  shares.counts_ = counts;
  shares.displacements_ = displacements;
  return shares;
}

Shares Shares::mixed(const void* buffer, const int* counts, const int* displacements,
                     const MPI_Aint* offsets, const MPI_Datatype* datatypes) {
  Shares shares = varying(buffer, counts, displacements, MPI_DATATYPE_NULL);
  shares.kind_ = Kind::mixed;
  shares.offsets_ = offsets;
  shares.datatypes_ = datatypes;
  return shares;
}

void Shares::check(Call& call, std::size_t peers) const {
  if (peers == 0) {
    return;
  }
  if (kind_ == Kind::equal || kind_ == Kind::same) {
    static_cast<void>(buffer_.data(call));
    return;
  }
  call.require_pointer(counts_, "the array of counts");
  call.require_pointer(offsets_ != nullptr ? static_cast<const void*>(offsets_) : displacements_,
                       "the array of displacements");
  if (is_mixed() && call.require_pointer(datatypes_, "the array of datatypes")) {
    for (std::size_t peer = 0; peer < peers && !call.failed(); ++peer) {
      static_cast<void>(at(call, peer));
    }
  } else if (!call.failed()) {
    const auto [least, most] = std::ranges::minmax(std::span{counts_, peers});
    static_cast<void>(call.data(buffer_.address, least < 0 ? least : most, buffer_.datatype));
  }
}

Data Shares::at(Call& call, std::size_t peer) const {
  if (is_mixed()) {
    // Programs leave the type of an empty share unset.
    return counts_[peer] == 0
               ? Data::packed(nullptr, 0)
               : call.data(shifted(buffer_.address,
                                   offsets_ != nullptr ? offsets_[peer] : displacements_[peer]),
                           counts_[peer], datatypes_[peer]);
  }
  Datatype& type = call.datatype(buffer_.datatype);
  if (kind_ == Kind::varying) {
    return Data::of(shifted(buffer_.address, displacements_[peer] * type.extent()), type,
                    as_count(counts_[peer]));
  }
  const MPI_Aint step = kind_ == Kind::equal ? buffer_.count * type.extent() : 0;
  return Data::of(shifted(buffer_.address, static_cast<MPI_Aint>(peer) * step), type,
                  as_count(buffer_.count));
}

long long Shares::bytes_each(Call& call) const {
  return kind_ == Kind::equal && !call.failed() ? static_cast<long long>(at(call, 0).bytes)
                                                : Signature::unsaid;
}

Data Shares::block_at(Call& call, const msg::Blocks& blocks, std::uint32_t member) const {
  return blocks.listed != nullptr ? at(call, member)
                                  : Data::packed(blocks.at(member), blocks.bytes_of(member));
}

msg::Blocks Shares::blocks(CollectiveCall& call, Use use, Layout layout) const {
  const Datatype& type = call.datatype(buffer_.datatype);
  msg::Blocks blocks{shifted(buffer_.address, type.true_lb), type.size, as_count(buffer_.count),
                     counts_, displacements_};
  if (type.is_dense() || type.size == 0) {
    return blocks;
  }
  const std::uint32_t members = call.comm.members().size;
  const std::size_t most = kind_ == Kind::varying
                               ? as_count(std::ranges::max(std::span{counts_, members}))
                               : blocks.count;
  if (Work::is_long(most * type.size) &&
      (layout == Layout::any || msg::Collective::gathers_by_messages(*call.comm.team, blocks))) {
    auto* const listed = call.work->scratch<msg::Cargo>(members);
    for (std::uint32_t member = 0; member < members; ++member) {
      listed[member] = call.work->cargo(at(call, member));
    }
    blocks.listed = listed;
    return blocks;
  }
  std::size_t items = blocks.count * members;
  if (kind_ == Kind::varying) {
    int* const starts = call.work->scratch<int>(members);
    for (std::uint32_t member = 0; member < members; ++member) {
      starts[member] = as_int(std::exchange(items, items + as_count(counts_[member])));
    }
    blocks.displacements = starts;
  }
  blocks.base = call.work->scratch(items * type.size);
  for (std::uint32_t member = 0; member < members; ++member) {
    if (use != Use::written) {
      at(call, member).copy_to(block_at(call, blocks, member));
    }
    if (use != Use::read) {
      call.work->copy_back(block_at(call, blocks, member), at(call, member));
    }
  }
  return blocks;
}

}  // namespace toroid::mpi
