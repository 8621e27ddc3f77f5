#include "core_end.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "hal/map/registers.hpp"

namespace toroid::link {
namespace {

namespace type = hal::message_type;

/// A rank that polls again within this many cycles has done no work in between.
constexpr std::uint64_t longest_spin = 20'000;

std::byte* memory_at(std::uint64_t address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<std::byte*>(static_cast<std::uintptr_t>(address));
}

constexpr std::uint32_t identity =
    hal::identity::big_endian.pack(std::endian::native == std::endian::big ? 1 : 0) |
    hal::identity::pointer_bytes.pack(sizeof(void*)) |
    hal::identity::personality_bytes.pack(sizeof(hal::Personality));

}  // namespace

bool CoreEnd::serve() {
  std::array<std::byte, 512> buffer;
  bool heard = false;
  for (std::size_t bytes = buffer.size(); bytes == buffer.size();) {
    bytes = port::receive(buffer);
    heard = heard || bytes != 0;
    channel_.receive(Bytes{buffer}.first(bytes));
    // Any message may need room for an answer.
    for (; channel_.has_message() && channel_.has_room(); channel_.pop()) {
      obey(channel_.front().unpack());
    }
    flush();
  }
  return heard;
}

void CoreEnd::obey(const Message& message) {
  switch (message.type) {
    case type::read_memory: {
      const std::size_t bytes = std::min<std::size_t>(message.value, hal::cut::data_bytes);
      return channel_.send({.type = type::memory_data, .data{memory_at(message.address), bytes}});
    }
    case type::write_memory:
      return hal::copy(memory_at(message.address), message.data.data(), message.data.size());
    case type::register_value:
      value_ = message.value;
      line_ = line_in(message);
      has_value_ = true;
      return;
    case type::signal:
      event_ = event_ || hal::core_lines::events.unpack(message.value) != 0;
      interrupt_raised_ = hal::core_lines::interrupts.unpack(message.value) != 0;
      return;
    case type::identify:
      outlived_ = started_;
      return channel_.send(
          {.type = type::identity, .value = identity | hal::identity::used.pack(started_ ? 1 : 0)});
    case type::personality:
      if (message.address + message.data.size() <= sizeof personality_) {
        hal::copy(reinterpret_cast<std::byte*>(&personality_) + message.address,
                  message.data.data(), message.data.size());
      }
      return;
    case type::start:
      argument_bytes_ = message.data.size();
      hal::copy(arguments_.data(), message.data.data(), argument_bytes_);
      started_ = true;
      return;
    default:
      return;
  }
}

void CoreEnd::flush() {
  for (Bytes frame = channel_.next_frame(); !frame.empty(); frame = channel_.next_frame()) {
    port::transmit(frame);
  }
}

template <typename Condition>
void CoreEnd::serve_until(Condition condition) {
  while (outlived_ || !condition()) {
    if (!serve()) {
      port::wait();
    }
  }
}

void CoreEnd::send(const Message& message) {
  serve_until([&] { return channel_.has_room(); });
  channel_.send(message);
  flush();
}

void CoreEnd::await_start() {
  serve_until([&] { return started_; });
}

std::uint32_t CoreEnd::read(hal::RegisterAddress address) {
  send({type::read_register, static_cast<std::uint32_t>(address)});
  serve_until([&] { return std::exchange(has_value_, false); });
  return value_;
}

void CoreEnd::write(hal::RegisterAddress address, std::uint32_t value) {
  send({type::write_register, static_cast<std::uint32_t>(address), value});
}

const hal::Line& CoreEnd::read_line(hal::RegisterAddress window) {
  read(window);
  return line_;
}

void CoreEnd::write_line(hal::RegisterAddress window, const hal::Line& line) {
  send({type::write_register, static_cast<std::uint32_t>(window), 0, bytes_of(to_wire(line))});
}

void CoreEnd::drain() { read(hal::register_at(hal::block::node, 0, hal::node_register::fault)); }

void CoreEnd::wait_for_event(const hal::Waiting& note) {
  const Bytes call = bytes_of(note.call != nullptr ? note.call : "");
  send({type::sleep,
        hal::joined(static_cast<std::uint32_t>(note.what), static_cast<std::uint32_t>(note.tag)),
        static_cast<std::uint32_t>(note.peer),
        call.first(std::min<std::size_t>(call.size(), hal::cut::data_bytes))});
  serve_until([&] { return std::exchange(event_, false); });
}

void CoreEnd::polled_in_vain(std::uint64_t (*cycles)()) {
  if (cycles() - last_vain_poll_ < longest_spin && !serve()) {
    port::wait();
    serve();
  }
  last_vain_poll_ = cycles();
}

void CoreEnd::send_extent(std::uint32_t message_type, const void* memory, std::size_t bytes) {
  // Pieces overlap, so that every burst lies within one.
  constexpr std::size_t stride = 1U << 30;
  const auto start = reinterpret_cast<std::uintptr_t>(memory);
  for (std::size_t done = 0; done < bytes; done += stride) {
    const std::size_t piece = std::min(bytes - done, stride + hal::cut::data_bytes);
    send({message_type, start + done, static_cast<std::uint32_t>(piece)});
  }
}

void CoreEnd::declare(const void* memory, std::size_t bytes) {
  send_extent(type::declare, memory, bytes);
}

void CoreEnd::withdraw(const void* memory, std::size_t bytes) {
  send_extent(type::withdraw, memory, bytes);
}

void CoreEnd::send_text(std::uint32_t message_type, std::string_view text) {
  for (Bytes rest = bytes_of(text); !rest.empty();) {
    const Bytes piece = rest.first(std::min<std::size_t>(rest.size(), hal::cut::data_bytes));
    send({.type = message_type, .data = piece});
    rest = rest.subspan(piece.size());
  }
}

void CoreEnd::print(std::string_view text) { send_text(type::print, text); }

void CoreEnd::send_last(std::uint32_t message_type, int status) {
  send({.type = message_type, .value = static_cast<std::uint32_t>(status)});
  serve_until([] { return false; });
  __builtin_unreachable();
}

void CoreEnd::exit(int status) { send_last(type::exit, status); }

void CoreEnd::abort_job(int status, std::string_view cause) {
  send_text(type::cause, cause);
  send_last(type::abort, status);
}

}  // namespace toroid::link
