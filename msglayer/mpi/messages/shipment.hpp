// Data of any type, as the mailbox needs it for one transfer.
#pragma once

#include "mpi/types/data.hpp"

namespace toroid::mpi {

/// It must stay in place until the transfer has finished.
class Shipment final : public msg::Packer {
 public:
  explicit Shipment(const Data& data) : data_{data} {}

  [[nodiscard]] const Data& data() const { return data_; }
  [[nodiscard]] msg::Packer* packer() { return data_.is_run ? nullptr : this; }

  void send(msg::Transfer& transfer, msg::Rank to, const msg::Label& label, msg::SendMode mode);
  void receive(msg::Transfer& transfer, const msg::Label& label);
  void receive(msg::Transfer& transfer, msg::Unexpected& message);

 private:
  void pack(std::size_t offset, std::byte* to, std::size_t bytes) const override {
    data_.pack(offset, to, bytes);
  }
  void unpack(std::size_t offset, const std::byte* from, std::size_t bytes) const override {
    data_.unpack(offset, from, bytes);
  }
  void release() override {}

  HeldData data_;
  Array<std::byte> packed_;
};

}  // namespace toroid::mpi
