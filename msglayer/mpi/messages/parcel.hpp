// A send or receive in full generality: any mode, any datatype, and every argument checked.
#pragma once

#include "mpi/messages/request.hpp"
#include "mpi/messages/shipment.hpp"

namespace toroid::mpi {

enum class Mode : std::uint8_t { standard, synchronous, buffered, receive };

/// A call's arguments, as the program gave them.
struct Arguments {
  /// An aggregate would be cleared in memory first, even where it lives in registers.
  Arguments(const void* data, int items, MPI_Datatype type, int rank, int label, MPI_Comm within,
            Mode how)
      : buffer{data},
        count{items},
        datatype{type},
        peer{rank},
        tag{label},
        comm{within},
        mode{how} {}

  const void* buffer;
  int count;
  MPI_Datatype datatype;
  int peer;
  int tag;
  MPI_Comm comm;
  Mode mode;
};

struct Parcel final : Task {
  Parcel(const Data& data, Mode how) : shipment{data}, mode{how} {}

  /// Null if the call fails. The parcel has not been started.
  [[nodiscard]] static Parcel* checked(Call& call, const Arguments& given);

  void start(Call& call) override;

  Shipment shipment;
  Mode mode;
  msg::Label label{0, MPI_PROC_NULL, MPI_ANY_TAG};
  msg::Rank receiver{};
};

/// Its source is MPI_PROC_NULL if the program's is.
[[nodiscard]] msg::Label wanted_label(Call& call, int source, int tag, MPI_Comm comm);

/// Null if the call has failed.
[[nodiscard]] Request* start_parcel(Call& call, Parcel* parcel);

/// Copies the data to the attached buffer, and sends it from there. `receipt` is finished at once,
/// but has what a cancel needs.
void send_buffered(Call& call, const Parcel& parcel, msg::Transfer& receipt);

}  // namespace toroid::mpi
