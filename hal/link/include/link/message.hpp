// What a data frame carries. hal/map/link.hpp says what the members mean for each type.
#pragma once

#include <algorithm>
#include <string_view>

#include "hal/bytes.hpp"
#include "hal/map/tree.hpp"
#include "link/frame.hpp"

namespace toroid::link {

struct Message {
  using Words = std::array<hal::WireWord, hal::message::record.words>;

  std::uint32_t type = 0;
  std::uint64_t address = 0;  ///< 48 bits.
  std::uint32_t value = 0;
  Bytes data{};  ///< At most hal::cut::data_bytes.
  std::uint32_t node = 0;
  std::uint32_t core = 0;

  [[nodiscard]] std::string_view text() const {
    return {reinterpret_cast<const char*>(data.data()), data.size()};
  }
};

[[nodiscard]] inline Bytes bytes_of(std::string_view text) { return as_bytes(std::span{text}); }

/// An access to a window of the tree moves a whole line, as the message's data.
[[nodiscard]] constexpr bool is_window(std::uint64_t address) {
  return hal::address::block.unpack(hal::low_word(address)) == hal::block::window;
}

using WireLine = std::array<hal::WireWord, hal::tree_size::line_words>;

[[nodiscard]] inline WireLine to_wire(const hal::Line& line) {
  WireLine words;
  std::ranges::copy(line, words.begin());
  return words;
}

[[nodiscard]] inline Bytes bytes_of(const WireLine& line) { return as_bytes(std::span{line}); }

/// Words that the data lack are 0.
[[nodiscard]] inline hal::Line line_in(const Message& message) {
  WireLine words{};
  hal::copy(words.data(), message.data.data(), std::min(message.data.size(), sizeof words));
  hal::Line line{};
  std::ranges::transform(words, line.begin(), &hal::WireWord::get);
  return line;
}

/// A message as it lies in a frame, in storage of its own.
class PackedMessage {
 public:
  [[nodiscard]] static bool fits(Bytes payload) { return payload.size() >= sizeof(Message::Words); }

  void assign(Bytes payload) {
    hal::copy(bytes_.data(), payload.data(), payload.size());
    size_ = payload.size();
  }

  void pack(const Message& message) {
    namespace field = hal::message;
    const Message::Words words{field::type.pack(message.type) | field::core.pack(message.core) |
                                   field::node.pack(message.node) |
                                   (hal::high_word(message.address) & field::address_high.limit()),
                               hal::low_word(message.address), message.value};
    assign(as_bytes(std::span{words}));
    hal::copy(bytes_.data() + size_, message.data.data(), message.data.size());
    size_ += message.data.size();
  }

  [[nodiscard]] Message unpack() const {
    namespace field = hal::message;
    Message::Words words;
    hal::copy(words.data(), bytes_.data(), sizeof words);
    const auto get = [&](const hal::Field& part) { return part.unpack(words[part.word].get()); };
    return {get(field::type),  hal::joined(get(field::address_high), get(field::address_low)),
            get(field::value), payload().subspan(sizeof words),
            get(field::node),  get(field::core)};
  }

  [[nodiscard]] Bytes payload() const { return {bytes_.data(), size_}; }

 private:
  std::array<std::byte, Frame::longest_payload> bytes_{};
  std::size_t size_ = 0;
};

}  // namespace toroid::link
