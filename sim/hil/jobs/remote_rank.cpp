#include "hil/jobs/remote_rank.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "emulated/program/byte_order.hpp"

namespace toroid::sim::hil {
namespace {

namespace type = hal::message_type;

constexpr std::size_t longest_cause = 4096;

bool is_a_register(std::uint64_t address) {
  for (const hal::Field& field : hal::address::all) {
    address &= ~std::uint64_t{field.pack(field.limit())};
  }
  return address == 0;
}

std::string abi_text(bool big_endian, std::size_t pointer_bytes) {
  return fmt::format("{}-bit {}-endian", 8 * pointer_bytes, big_endian ? "big" : "little");
}

}  // namespace

RemoteRank::RemoteRank(const Session& session, std::size_t line)
    : session_{session},
      switchboard_{session.switchboard},
      line_{line},
      rank_{session.bench.remotes[line].rank.value()} {
  paged_machine_.paging.paged = true;
  require_abi();
  start();
}

void RemoteRank::require_abi() {
  namespace identity = hal::identity;
  const std::uint32_t own = switchboard_.identify(line_).unpack().value;
  const std::string has =
      abi_text(identity::big_endian.unpack(own) != 0, identity::pointer_bytes.unpack(own));
  const std::string needs =
      session_.bench.for_powerpc ? abi_text(true, 4) : abi_text(false, sizeof(void*));
  if (has != needs) {
    switchboard_.fail(line_,
                      fmt::format("it is {}, and all ranks of this job must be {}", has, needs));
  }
  if (identity::personality_bytes.unpack(own) != sizeof(hal::Personality)) {
    switchboard_.fail(line_, "its program was built by another version of Toroid");
  }
  if (identity::used.unpack(own) != 0) {
    switchboard_.fail(line_, "it has run its program already; it needs a reset and a load first");
  }
}

void RemoteRank::start() {
  const hal::Personality native = personality_of(session_.plan, rank_);
  const auto image = ppc::image_of(session_.bench.for_powerpc ? ppc::swapped(native) : native);
  const link::Bytes bytes{image};
  for (std::size_t offset = 0; offset < bytes.size(); offset += hal::cut::data_bytes) {
    const auto piece = std::min<std::size_t>(bytes.size() - offset, hal::cut::data_bytes);
    switchboard_.send(line_, {type::personality, offset, 0, bytes.subspan(offset, piece)});
  }
  const std::string& argument = session_.argument;
  const std::string words = std::string{"rank"} + '\0' + (argument.empty() ? "" : argument + '\0');
  switchboard_.send(line_, {.type = type::start, .data = link::bytes_of(words)});
}

bool RemoteRank::has_spoken() const {
  return !is_reading() && !is_asleep() && !exit_status() && switchboard_.has_message(line_);
}

std::optional<RemoteRank::Request> RemoteRank::next_request() {
  while (has_spoken()) {
    if (const std::optional<Request> request = take(switchboard_.take(line_).unpack())) {
      return last_ = *request;
    }
  }
  return std::nullopt;
}

std::optional<RemoteRank::Request> RemoteRank::take(const link::Message& message) {
  const Request request{message.type, hal::RegisterAddress{hal::low_word(message.address)},
                        message.value, link::line_in(message)};
  switch (message.type) {
    case type::read_register:
    case type::write_register:
      if (message.node != 0 || message.core != 0 || !is_a_register(message.address)) {
        switchboard_.fail(line_,
                          fmt::format("it asked for {:#x} of node {}, and may reach only the "
                                      "registers of its own",
                                      message.address, message.node));
      }
      return request;
    case type::sleep:
      note_waiting(message);
      return request;
    case type::exit:
      console_.close();
      print("");
      return request;
    case type::declare:
      declared_.pin(pointer_to(message.address), message.value);
      break;
    case type::withdraw:
      declared_.unpin(pointer_to(message.address), message.value);
      break;
    case type::print:
      print(message.text());
      break;
    case type::cause:
      cause_ = cause_.append(message.text()).substr(0, longest_cause);
      break;
    case type::abort:
      console_.close();
      print("");
      switchboard_.fail(line_, cause_);
    default:
      switchboard_.refuse(line_, message);
  }
  return std::nullopt;
}

void RemoteRank::note_waiting(const link::Message& message) {
  call_ = message.text();
  waiting_ = {call_.c_str(), static_cast<hal::Waiting::For>(hal::high_word(message.address)),
              static_cast<std::int32_t>(message.value), static_cast<std::int32_t>(message.address)};
}

void RemoteRank::print(std::string_view text) {
  console_.write(Stream::error, text);
  std::ranges::for_each(std::exchange(printouts_, {}), session_.plan.print);
}

void RemoteRank::answer_read(std::uint32_t value, const hal::Line& line) {
  if (std::exchange(last_, {}).is_for_window()) {
    switchboard_.send(line_,
                      {.type = type::register_value, .data = link::bytes_of(link::to_wire(line))});
  } else {
    switchboard_.send(line_, {.type = type::register_value, .value = value});
  }
}

void RemoteRank::wake() {
  last_ = {};
  signal(true);
}

void RemoteRank::set_interrupt_line(bool raised) {
  if (std::exchange(interrupt_raised_, raised) != raised) {
    signal(false);
  }
}

void RemoteRank::signal(bool event) {
  switchboard_.send(line_, {.type = type::signal,
                            .value = hal::core_lines::events.pack(event ? 1 : 0) |
                                     hal::core_lines::interrupts.pack(interrupt_raised_ ? 1 : 0)});
}

void RemoteRank::require_declared(std::string_view access, std::uint64_t address,
                                  std::size_t bytes) {
  if (!declared_.admits(address, bytes)) {
    switchboard_.fail(line_, fmt::format("a DMA {} of {} bytes at {:#x} is out of bounds: the rank "
                                         "has not declared that memory",
                                         access, bytes, address));
  }
}

void RemoteRank::read_memory(std::uint64_t address, std::span<std::byte> into) {
  if (into.empty()) {
    return;
  }
  require_declared("read", address, into.size());
  switchboard_.send(line_, {type::read_memory, address, static_cast<std::uint32_t>(into.size())});
  const link::PackedMessage packed = switchboard_.await(line_, type::memory_data);
  const link::Message answer = packed.unpack();
  if (answer.data.size() != into.size()) {
    switchboard_.refuse(line_, answer);
  }
  std::ranges::copy(answer.data, into.begin());
}

void RemoteRank::write_memory(std::uint64_t address, std::span<const std::byte> from) {
  require_declared("write", address, from.size());
  switchboard_.send(line_, {type::write_memory, address, 0, from});
}

std::optional<int> RemoteRank::exit_status() const {
  return last_.type == type::exit ? std::optional{static_cast<int>(last_.value)} : std::nullopt;
}

std::string RemoteRank::plight() const {
  if (const std::optional<int> status = exit_status()) {
    return fmt::format("rank {} ended with status {}", rank_, *status);
  }
  return fmt::format("rank {} {}", rank_, is_asleep() ? "is waiting in " + call_ : "is running");
}

}  // namespace toroid::sim::hil
