// As much of printf as firmware uses: %c, %s, %d, %u, %x and %p, with flags, widths and lengths.
#pragma once

#include <array>
#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace toroid::hal::kernel {

/// What does not fit is dropped. Any other conversion ends the text with the rest of the format.
class Text {
 public:
  Text(const char* format, std::va_list arguments);

  [[nodiscard]] std::string_view view() const { return {characters_.data(), size_}; }
  [[nodiscard]] const char* c_str() const { return characters_.data(); }

 private:
  struct Conversion {
    bool left = false;
    char padding = ' ';
    std::size_t width = 0;
    std::size_t precision = SIZE_MAX;
  };

  void append(char character);
  void append(std::string_view prefix, std::string_view body, const Conversion& conversion);
  void append(std::string_view prefix, std::uint64_t number, unsigned base,
              const Conversion& conversion);

  std::array<char, 512> characters_{};
  std::size_t size_ = 0;
};

}  // namespace toroid::hal::kernel
