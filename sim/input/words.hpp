// The parts of an option's value or of a line, and the numbers that they spell.
#pragma once

#include <boost/algorithm/string.hpp>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace toroid::sim {

/// Each part is trimmed. There is always at least one.
inline std::vector<std::string> split_at(std::string_view text, const char* separators) {
  std::vector<std::string> parts;
  boost::split(parts, text, boost::is_any_of(separators));
  for (std::string& part : parts) {
    boost::trim(part);
  }
  return parts;
}

/// None unless the whole of `text` is a number that fits.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

}  // namespace toroid::sim
