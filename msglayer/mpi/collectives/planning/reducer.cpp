#include "mpi/collectives/planning/reducer.hpp"

namespace toroid::mpi {
namespace {

struct Operation : Object {
  MPI_User_function* function = nullptr;
  bool commutes = false;
};

Operation* own_operation(Call& call, MPI_Op op) {
  return call.find<Operation>(call.library().operations, op, MPI_ERR_OP, "op",
                              "an operation that can be used here");
}

/// Packed items, laid out again as the program's function expects them.
class Unpacked {
 public:
  Unpacked(Datatype& type, std::size_t count, const void* packed) {
    const MPI_Aint span = static_cast<MPI_Aint>(count - 1) * type.extent();
    // The function may well touch an item's padding too.
    const MPI_Aint lowest =
        (std::min({type.true_lb, type.lb, type.ub}) + std::min<MPI_Aint>(span, 0)) &
        -MPI_Aint{hal::allocation_alignment};
    const MPI_Aint highest =
        std::max({type.true_ub, type.lb, type.ub}) + std::max<MPI_Aint>(span, 0);
    memory_ = Array<std::byte>{static_cast<std::size_t>(highest - lowest)};
    data = Data::of(shifted(memory_.data(), -lowest), type, count);
    data.unpack(0, static_cast<const std::byte*>(packed), data.bytes);
  }

  Data data{};

 private:
  Array<std::byte> memory_;
};

}  // namespace

msg::Combine builtin_combiner(Call& call, MPI_Op op, const Datatype& type) {
  const msg::Combine combine = is_reduction(op) && type.basic != nullptr
                                   ? msg::combiner_for(operator_of(op), type.basic->element)
                                   : nullptr;
  call.require(combine != nullptr, MPI_ERR_OP, "op is not defined for this datatype");
  return combine;
}

Reducer::Reducer(Call& call, MPI_Datatype datatype, MPI_Op op)
    : UserOperation{apply, false}, type_{&call.datatype(datatype)}, op_{op} {
  if (is_reduction(op)) {
    builtin_ = builtin_combiner(call, op, *type_);
  } else if (const Operation* const operation = own_operation(call, op)) {
    function_ = operation->function;
    commutes = operation->commutes;
  }
}

bool Reducer::works_in_place() const {
  return builtin_ != nullptr ? type_->predefined || (type_->is_dense() && type_->basic->is_dense())
                             : type_->is_dense();
}

std::size_t Reducer::elements_each() const {
  return builtin_ != nullptr ? type_->size / type_->basic->size : 1;
}

std::size_t Reducer::working_bytes(std::size_t items) const {
  return items * (builtin_ != nullptr
                      ? elements_each() * static_cast<std::size_t>(type_->basic->extent())
                      : type_->size);
}

Data Reducer::working(const std::byte* memory, std::size_t items) const {
  return builtin_ != nullptr ? Data::of(memory, *type_->basic, items * elements_each())
                             : Data::packed(memory, working_bytes(items));
}

msg::Reduction Reducer::on(const void* input, void* output, std::size_t items) const {
  msg::Reduction reduction{builtin_, items * elements_each(), working_bytes(items), input, output};
  if (builtin_ != nullptr) {
    reduction.op = operator_of(op_);
    reduction.element = type_->basic->element;
  } else {
    reduction.user = this;
  }
  return reduction;
}

void Reducer::call_function(const void* in, void* inout, std::size_t count) const {
  int length = as_int(count);
  MPI_Datatype handle = type_->handle;
  function_(const_cast<void*>(in), inout, &length, &handle);
}

void Reducer::apply(const UserOperation& self, const void* left, const void* right, void* result,
                    std::size_t count) {
  const auto& reducer = static_cast<const Reducer&>(self);
  Datatype& type = *reducer.type_;
  const std::size_t bytes = count * type.size;
  if (bytes == 0) {
    return;
  }
  if (!type.is_dense() || (result == left && !reducer.commutes)) {
    const Unpacked in{type, count, left};
    const Unpacked inout{type, count, right};
    reducer.call_function(in.data.buffer(), inout.data.buffer(), count);
    inout.data.pack(0, static_cast<std::byte*>(result), bytes);
    return;
  }
  if (result != left && result != right) {
    hal::copy(result, right, bytes);
  }
  reducer.call_function(shifted(result == left ? right : left, -type.true_lb),
                        shifted(result, -type.true_lb), count);
}

extern "C" {

int MPI_Op_create(MPI_User_function* user_fn, int commute, MPI_Op* op) {
  Call call{"MPI_Op_create"};
  call.require(user_fn != nullptr, MPI_ERR_ARG, "user_fn is a null pointer");
  auto* const operation = new Operation;
  operation->function = user_fn;
  operation->commutes = commute != 0;
  return call.give_handle(op, "op", call.library().operations, operation);
}

int MPI_Op_free(MPI_Op* op) {
  Call call{"MPI_Op_free"};
  return call.free(own_operation(call, call.handle_at(op, "op")), op, MPI_ERR_OP);
}

int MPI_Op_commutative(MPI_Op op, int* commute) {
  Call call{"MPI_Op_commutative"};
  const Operation* const operation =
      op >= MPI_MAX && op <= MPI_NO_OP ? nullptr : own_operation(call, op);
  return call.give(commute, "commute",
                   operation != nullptr ? operation->commutes : is_reduction(op));
}

}  // extern "C"
}  // namespace toroid::mpi
