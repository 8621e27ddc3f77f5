// Put, get, accumulate and the atomics. All are one thing: apply an operation to the target's data,
// and perhaps fetch what was there.
#include "mpi/base/quick_call.hpp"
#include "mpi/collectives/planning/reducer.hpp"
#include "mpi/collectives/planning/shares.hpp"
#include "mpi/windows/access.hpp"

namespace toroid::mpi {
namespace {

/// A call's arguments, as the program gave them.
struct Remote {
  int rank;
  MPI_Aint displacement;
  int count;
  MPI_Datatype datatype;
  MPI_Win win;
};

struct Action {
  MPI_Op op;
  bool is_atomic;
  std::optional<Buffer> operand;
  std::optional<Buffer> result;
  const void* comparand = nullptr;
};

/// Cuts the target's data into DMA transfers and orders.
class Cutter final : public Visitor {
 public:
  Cutter(Call& call, Access& access, const Action& action, const Data& operand, bool may_use_dma)
      : Visitor{action.is_atomic ? Detail::predefined : Detail::bytes},
        call_{call},
        access_{access},
        action_{action},
        operand_{operand},
        may_use_dma_{may_use_dma} {}

  void visit(const Runs& runs, const Datatype& type) override {
    // A short run is quicker in an order with its fellows, unless it is all that there is.
    if (may_use_dma_ && (runs.bytes > WindowOrder::most_bytes ||
                         runs.bytes == operand_.bytes + access_.result.bytes)) {
      for (std::size_t run = 0; run < runs.count; ++run, offset_ += runs.bytes) {
        move(address_of(runs, run), runs.bytes);
      }
      return;
    }
    const Datatype& unit = action_.is_atomic ? *type.basic : predefined_type(MPI_BYTE);
    const std::size_t longest =
        unit.is_dense() ? WindowOrder::most_bytes / unit.size * unit.size : unit.size;
    if (runs.bytes <= longest && runs.stride == static_cast<std::int32_t>(runs.stride)) {
      const std::size_t most = WindowOrder::most_bytes / runs.bytes;
      for (std::size_t run = 0; run < runs.count; run += most) {
        order(unit, address_of(runs, run), runs.bytes, std::min(most, runs.count - run),
              runs.stride);
      }
      return;
    }
    for (std::size_t run = 0; run < runs.count; ++run) {
      for (std::size_t done = 0; done < runs.bytes; done += longest) {
        order(unit, address_of(runs, run) + done, std::min(longest, runs.bytes - done), 1, 0);
      }
    }
  }

 private:
  static std::uint64_t address_of(const Runs& runs, std::size_t run) {
    return reinterpret_cast<std::uintptr_t>(
        shifted(runs.start, static_cast<MPI_Aint>(run) * runs.stride));
  }

  void move(std::uint64_t address, std::size_t bytes) {
    if (action_.result) {
      access_.get(call_.engine(), access_.result.start + offset_, address, bytes);
    } else {
      access_.put(call_.engine(), operand_.start + offset_, address, bytes);
    }
  }

  void order(const Datatype& unit, std::uint64_t address, std::size_t bytes, std::size_t count,
             MPI_Aint stride) {
    std::array<std::byte, WindowOrder::most_bytes> data;
    std::size_t length = action_.operand ? count * bytes : 0;
    operand_.pack(offset_, data.data(), length);
    if (action_.comparand != nullptr) {
      hal::copy(data.data() + std::exchange(length, 2 * bytes), action_.comparand, bytes);
    }
    const std::uint32_t kind = WindowOrder::kind_of(
        action_.comparand != nullptr ? Verb::swap_if_equal : Verb::update,
        as_count(action_.op - MPI_OP_NULL), as_count(unit.handle - MPI_DATATYPE_NULL));
    access_.order(call_,
                  {kind,
                   0,
                   {},
                   address,
                   static_cast<std::uint32_t>(stride),
                   static_cast<std::uint32_t>(count << 16 | bytes)},
                  data.data(), length, action_.result.has_value(), offset_);
    offset_ += count * bytes;
  }

  Call& call_;
  Access& access_;
  const Action& action_;
  const Data& operand_;
  bool may_use_dma_;
  std::size_t offset_ = 0;
};

/// Returns how many bytes move.
std::size_t check_types(Call& call, const Action& action, const Data& operand, const Data& result,
                        const Data& remote) {
  const std::size_t bytes = action.operand ? operand.bytes : remote.bytes;
  if (bytes > remote.bytes || (action.result && bytes > result.bytes)) {
    call.fail(MPI_ERR_TRUNCATE, "%s: %zu bytes would be moved, and their destination holds %zu",
              bytes, bytes > remote.bytes ? remote.bytes : result.bytes);
  }
  if (action.is_atomic && bytes != 0) {
    const Datatype* const unit = remote.type->basic;
    call.require(unit != nullptr, MPI_ERR_TYPE,
                 "the target's datatype must be made of one predefined type");
    if (action.op != MPI_REPLACE && action.op != MPI_NO_OP) {
      call.require(
          operand.type->basic == unit, MPI_ERR_TYPE,
          "the origin's and the target's datatypes are made of different predefined types");
      static_cast<void>(builtin_combiner(call, action.op, *remote.type));
    }
  }
  return bytes;
}

/// The lowest and highest bytes of the data, as the target addresses them.
Extent reach_of(const Datatype& type, std::size_t count, const std::byte* buffer) {
  const MPI_Aint span = static_cast<MPI_Aint>(count - 1) * type.extent();
  return {
      reinterpret_cast<std::uintptr_t>(shifted(buffer, type.true_lb + std::min<MPI_Aint>(span, 0))),
      static_cast<std::uint64_t>(type.true_ub - type.true_lb + (span < 0 ? -span : span))};
}

Ref<Access> start(Call& call, const Remote& remote, const Action& action) {
  Window* const window = window_for(call, remote.win);
  const Data nothing = Data::packed(nullptr, 0);
  const Data operand = action.operand ? action.operand->data(call) : nothing;
  const Data result = action.result ? action.result->data(call) : nothing;
  Datatype& type = call.datatype(remote.datatype);
  const std::size_t count = call.count(remote.count, "target_count");
  call.require(type.committed, MPI_ERR_TYPE, "the target's datatype has not been committed");
  const std::size_t bytes =
      check_types(call, action, operand, result, Data::of(nullptr, type, count));
  if (call.failed() || remote.rank == MPI_PROC_NULL) {
    return nullptr;
  }
  const std::uint32_t member = call.member(window->comm->members(), remote.rank, "target_rank");
  if (call.failed() || bytes == 0) {
    return nullptr;
  }
  Target& target = target_for(call, *window, member);
  enter_epoch(call, *window, target);
  const bool is_dynamic = window->flavour == MPI_WIN_FLAVOR_DYNAMIC;
  const std::byte* const buffer = memory_at(window->address_at(target, remote.displacement));
  const Extent reach = reach_of(type, count, buffer);
  const bool wants_dma = !action.is_atomic && operand.is_run && result.is_run;
  if (is_dynamic && wants_dma && !target.memory.holds(reach.address, reach.bytes)) {
    look_up(call, *window, target, reach.address);
  }
  // Data that span several parts of a dynamic window go in orders, which the target checks.
  const bool is_inside = target.memory.holds(reach.address, reach.bytes);
  if (!is_inside && !is_dynamic) {
    call.fail(MPI_ERR_RMA_RANGE,
              "%s: %llu bytes at target_disp %lld are outside rank %d's window of %llu bytes",
              static_cast<unsigned long long>(reach.bytes),
              static_cast<long long>(remote.displacement), remote.rank,
              static_cast<unsigned long long>(target.memory.bytes));
  }
  if (call.failed()) {
    return nullptr;
  }
  const Ref<Access> access = new Access{*window, target};
  access->result = result;
  Cutter cutter{call, *access, action, operand, wants_dma && is_inside};
  Data::of(buffer, type, count).walk(0, bytes, cutter);
  return access;
}

enum class Direction : std::uint8_t { put, get };

/// The usual put or get has the same plain data at both ends, and a target that is known and open.
/// For anything else this does nothing, and returns false.
[[gnu::always_inline]] inline bool try_to_move(Direction direction, const Buffer& origin,
                                               const Remote& remote) {
  QuickCall call;
  if (origin.count != remote.count || origin.datatype != remote.datatype ||
      !call.finds(MPI_COMM_WORLD, origin.datatype, origin.count) ||
      !call.is_plain(origin.address) || call.bytes == 0) {
    return false;
  }
  auto* const window = static_cast<Window*>(call.library().windows.find(remote.win));
  Target* const target = window != nullptr ? window->targets.find(as_count(remote.rank)) : nullptr;
  if (target == nullptr || !window->may_access(*target)) {
    return false;
  }
  const std::uint64_t address = window->address_at(*target, remote.displacement);
  if (!target->memory.holds(address, call.bytes)) {
    return false;
  }
  const Ref<Access> access = new Access{*window, *target};
  std::byte* const data = shifted(origin.address, 0);
  direction == Direction::put ? access->put(call.engine(), data, address, call.bytes)
                              : access->get(call.engine(), data, address, call.bytes);
  return true;
}

int operate(const char* name, const Remote& remote, const Action& action) {
  Call call{name};
  start(call, remote, action);
  return call.result();
}

int operate(const char* name, const Remote& remote, const Action& action, MPI_Request* request) {
  Call call{name};
  window_for(call, remote.win);
  call.require_pointer(request, "request");
  const Ref<Access> access = start(call, remote, action);
  if (!call.failed()) {
    *request = &new_request(call, *new Task);
    (*request)->transfer.finished = !access;
    if (access) {
      access->request = *request;
    }
  }
  return call.result();
}

Action put(const Buffer& origin) { return {MPI_REPLACE, false, origin, {}}; }
Action get(const Buffer& origin) { return {MPI_NO_OP, false, {}, origin}; }
Action accumulate(const Buffer& origin, MPI_Op op) { return {op, true, origin, {}}; }
Action fetch(const Buffer& origin, const Buffer& result, MPI_Op op) {
  return {op, true, op != MPI_NO_OP ? std::optional{origin} : std::nullopt, result};
}

}  // namespace

extern "C" {

int MPI_Fetch_and_op(const void* origin_addr, void* result_addr, MPI_Datatype datatype,
                     int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win) {
  return operate("MPI_Fetch_and_op", {target_rank, target_disp, 1, datatype, win},
                 fetch({origin_addr, 1, datatype}, {result_addr, 1, datatype}, op));
}

int MPI_Compare_and_swap(const void* origin_addr, const void* compare_addr, void* result_addr,
                         MPI_Datatype datatype, int target_rank, MPI_Aint target_disp,
                         MPI_Win win) {
  Call call{"MPI_Compare_and_swap"};
  window_for(call, win);
  call.require(call.datatype(datatype).blocks.empty(), MPI_ERR_TYPE,
               "datatype must be one predefined value");
  call.require_pointer(compare_addr, "compare_addr");
  Action action = fetch({origin_addr, 1, datatype}, {result_addr, 1, datatype}, MPI_REPLACE);
  action.comparand = compare_addr;
  start(call, {target_rank, target_disp, 1, datatype, win}, action);
  return call.result();
}

int MPI_Put(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
            int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
            MPI_Win win) {
  const Buffer origin{origin_addr, origin_count, origin_datatype};
  const Remote remote{target_rank, target_disp, target_count, target_datatype, win};
  return try_to_move(Direction::put, origin, remote) ? MPI_SUCCESS
                                                     : operate("MPI_Put", remote, put(origin));
}

int MPI_Rput(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
             int target_rank, MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype,
             MPI_Win win, MPI_Request* request) {
  return operate("MPI_Rput", {target_rank, target_disp, target_count, target_datatype, win},
                 put({origin_addr, origin_count, origin_datatype}), request);
}

int MPI_Get(void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
            MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win) {
  const Buffer origin{origin_addr, origin_count, origin_datatype};
  const Remote remote{target_rank, target_disp, target_count, target_datatype, win};
  return try_to_move(Direction::get, origin, remote) ? MPI_SUCCESS
                                                     : operate("MPI_Get", remote, get(origin));
}

int MPI_Rget(void* origin_addr, int origin_count, MPI_Datatype origin_datatype, int target_rank,
             MPI_Aint target_disp, int target_count, MPI_Datatype target_datatype, MPI_Win win,
             MPI_Request* request) {
  return operate("MPI_Rget", {target_rank, target_disp, target_count, target_datatype, win},
                 get({origin_addr, origin_count, origin_datatype}), request);
}

int MPI_Accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                   int target_rank, MPI_Aint target_disp, int target_count,
                   MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
  return operate("MPI_Accumulate", {target_rank, target_disp, target_count, target_datatype, win},
                 accumulate({origin_addr, origin_count, origin_datatype}, op));
}

int MPI_Raccumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                    int target_rank, MPI_Aint target_disp, int target_count,
                    MPI_Datatype target_datatype, MPI_Op op, MPI_Win win, MPI_Request* request) {
  return operate("MPI_Raccumulate", {target_rank, target_disp, target_count, target_datatype, win},
                 accumulate({origin_addr, origin_count, origin_datatype}, op), request);
}

int MPI_Get_accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                       void* result_addr, int result_count, MPI_Datatype result_datatype,
                       int target_rank, MPI_Aint target_disp, int target_count,
                       MPI_Datatype target_datatype, MPI_Op op, MPI_Win win) {
  return operate("MPI_Get_accumulate",
                 {target_rank, target_disp, target_count, target_datatype, win},
                 fetch({origin_addr, origin_count, origin_datatype},
                       {result_addr, result_count, result_datatype}, op));
}

int MPI_Rget_accumulate(const void* origin_addr, int origin_count, MPI_Datatype origin_datatype,
                        void* result_addr, int result_count, MPI_Datatype result_datatype,
                        int target_rank, MPI_Aint target_disp, int target_count,
                        MPI_Datatype target_datatype, MPI_Op op, MPI_Win win,
                        MPI_Request* request) {
  return operate("MPI_Rget_accumulate",
                 {target_rank, target_disp, target_count, target_datatype, win},
                 fetch({origin_addr, origin_count, origin_datatype},
                       {result_addr, result_count, result_datatype}, op),
                 request);
}

}  // extern "C"
}  // namespace toroid::mpi
