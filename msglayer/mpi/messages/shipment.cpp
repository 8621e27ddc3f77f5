#include "mpi/messages/shipment.hpp"

namespace toroid::mpi {

void Shipment::send(msg::Transfer& transfer, msg::Rank to, const msg::Label& label,
                    msg::SendMode mode) {
  msg::Stack& stack = *msg::Stack::current();
  if (!data_.is_run) {
    if (data_.bytes > stack.engine.job().tuning.eager_limit) {
      stack.mailbox.send(transfer, to, label, *this, data_.bytes, mode);
      return;
    }
    packed_ = data_.pack();
  }
  stack.mailbox.send(transfer, to, label, data_.is_run ? data_.start : packed_.data(),
                     static_cast<std::uint32_t>(data_.bytes), mode);
}

void Shipment::receive(msg::Transfer& transfer, const msg::Label& label) {
  msg::Stack::current()->mailbox.receive(transfer, label, data_.start, data_.bytes, packer());
}

void Shipment::receive(msg::Transfer& transfer, msg::Unexpected& message) {
  msg::Stack::current()->mailbox.receive(transfer, message, data_.start, data_.bytes, packer());
}

}  // namespace toroid::mpi
