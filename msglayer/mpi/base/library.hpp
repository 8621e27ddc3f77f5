// The state of MPI on a rank.
#pragma once

#include "mpi/base/object.hpp"

namespace toroid::mpi {

struct Communicator;
struct Window;
struct AddedError;
struct BufferedSend;

inline constexpr int last_predefined_type = MPI_2DOUBLE_PRECISION;

/// The tables of communicators and datatypes have at least this many, so one test guards both.
inline constexpr std::uint32_t sure_places = 128;

struct Library : Pooled {
  explicit Library(msg::Stack& started) : stack{started} {}

  [[nodiscard]] static Library& get() { return *msg::Stack::current()->mpi; }

  msg::Stack& stack;
  Communicator* world = nullptr;

  Handles communicators{MPI_COMM_NULL, 3, sure_places};
  Handles datatypes{MPI_DATATYPE_NULL, last_predefined_type - MPI_DATATYPE_NULL + 1, sure_places};
  Handles operations{MPI_OP_NULL, MPI_NO_OP - MPI_OP_NULL + 1};
  Handles groups{MPI_GROUP_NULL, 2};
  Handles infos{MPI_INFO_NULL, 2};
  Handles error_handlers{MPI_ERRHANDLER_NULL, 3};
  Handles keyvals{MPI_KEYVAL_INVALID, MPI_WIN_MODEL - MPI_KEYVAL_INVALID + 1};
  Handles messages{MPI_MESSAGE_NULL, 2};
  Handles windows{MPI_WIN_NULL, 1};
  Handles request_numbers{0, 1};

  std::uint32_t requests = 0;   ///< Those that the program has yet to complete or free.
  std::uint32_t unawaited = 0;  ///< Sends and checks that nobody else will wait for.
  std::uint64_t contexts_made = 0;

  int last_error_code = MPI_ERR_LASTCODE;
  msg::Chain<AddedError> added_errors;

  std::span<std::byte> send_buffer;
  BufferedSend* buffered_sends = nullptr;  ///< In the order of their addresses.

  msg::Chain<Window> open_windows;
  std::uint32_t orders_waiting = 0;
};

}  // namespace toroid::mpi
