#include "text.hpp"

#include <algorithm>

namespace toroid::hal::kernel {
namespace {

bool skip(const char*& format, char character) {
  const bool found = *format == character;
  format += found ? 1 : 0;
  return found;
}

std::size_t read_count(const char*& format, std::va_list arguments) {
  if (skip(format, '*')) {
    return va_arg(arguments, unsigned);
  }
  std::size_t count = 0;
  for (; *format >= '0' && *format <= '9'; ++format) {
    count = 10 * count + static_cast<std::size_t>(*format - '0');
  }
  return count;
}

/// Returns the remainder. It goes 16 bits at a time, since libgcc's long division takes 2 KB.
[[gnu::noinline]] unsigned divide(std::uint64_t& number, unsigned divisor) {
  unsigned rest = 0;
  for (unsigned step = 0; step < 4; ++step) {
    rest = rest << 16 | static_cast<unsigned>(number >> 48);
    number = number << 16 | rest / divisor;
    rest %= divisor;
  }
  return rest;
}

}  // namespace

Text::Text(const char* format, std::va_list arguments) {
  while (*format != '\0') {
    const char* const start = format++;
    if (*start != '%' || skip(format, '%')) {
      append(*start);
      continue;
    }
    Conversion conversion;
    conversion.left = skip(format, '-');
    const bool marks_base = skip(format, '#');
    conversion.padding = skip(format, '0') ? '0' : ' ';
    conversion.width = read_count(format, arguments);
    conversion.precision = skip(format, '.') ? read_count(format, arguments) : SIZE_MAX;
    // int, long and size_t are all one word.
    const bool wide = !skip(format, 'z') && skip(format, 'l') && skip(format, 'l');

    const char letter = *format++;
    if (letter == 's') {
      const char* const text = va_arg(arguments, const char*);
      std::size_t length = 0;
      while (length < conversion.precision && text[length] != '\0') {
        ++length;
      }
      append("", {text, length}, conversion);
    } else if (letter == 'c') {
      const auto character = static_cast<char>(va_arg(arguments, int));
      append("", {&character, 1}, conversion);
    } else if (letter == 'd' || letter == 'i') {
      const long long number = wide ? va_arg(arguments, long long) : va_arg(arguments, int);
      const auto bits = static_cast<std::uint64_t>(number);
      append(number < 0 ? "-" : "", number < 0 ? 0 - bits : bits, 10, conversion);
    } else if (letter == 'u' || letter == 'x' || letter == 'p') {
      append(marks_base || letter == 'p' ? "0x" : "",
             wide ? va_arg(arguments, unsigned long long) : va_arg(arguments, unsigned),
             letter == 'u' ? 10 : 16, conversion);
    } else {
      append("", start, {});
      return;
    }
  }
}

void Text::append(char character) {
  if (size_ + 1 < characters_.size()) {
    characters_[size_++] = character;
  }
}

void Text::append(std::string_view prefix, std::string_view body, const Conversion& conversion) {
  const std::size_t length = prefix.size() + body.size();
  const auto pad_if = [&](bool here, char padding) {
    for (std::size_t count = length; here && count < conversion.width; ++count) {
      append(padding);
    }
  };
  const auto put = [&](char character) { append(character); };
  pad_if(!conversion.left && conversion.padding == ' ', ' ');
  std::ranges::for_each(prefix, put);
  pad_if(!conversion.left && conversion.padding == '0', '0');
  std::ranges::for_each(body, put);
  pad_if(conversion.left, ' ');
}

void Text::append(std::string_view prefix, std::uint64_t number, unsigned base,
                  const Conversion& conversion) {
  std::array<char, 20> digits;
  auto* first = digits.end();
  do {
    *--first = "0123456789abcdef"[divide(number, base)];
  } while (number != 0);
  append(prefix, {first, digits.end()}, conversion);
}

}  // namespace toroid::hal::kernel
