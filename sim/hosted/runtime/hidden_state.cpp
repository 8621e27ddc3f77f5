// libc's functions that remember something between calls, built on their re-entrant forms. Each
// gives the same results as it does in a process of its own.
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <ctime>

#include "runtime.hpp"

namespace {

random_data& generator() {
  static random_data data{};
  alignas(std::int32_t) static std::array<char, 128> table{};
  if (data.state == nullptr) {
    initstate_r(1, table.data(), table.size(), &data);
  }
  return data;
}

/// The word before the state is part of the table that a caller knows.
char* current_table() { return reinterpret_cast<char*>(generator().state - 1); }

drand48_data generator48{};

template <typename Value>
Value draw(int (*next)(drand48_data*, Value*)) {
  Value value{};
  next(&generator48, &value);
  return value;
}

tm broken_down_time{};

}  // namespace

TOROID_STAND_IN long random() noexcept {
  std::int32_t value = 0;
  random_r(&generator(), &value);
  return value;
}

TOROID_STAND_IN void srandom(unsigned seed) noexcept { srandom_r(seed, &generator()); }

TOROID_STAND_IN int rand() noexcept {
  std::int32_t value = 0;
  random_r(&generator(), &value);
  return value;
}

TOROID_STAND_IN void srand(unsigned seed) noexcept { srandom_r(seed, &generator()); }

TOROID_STAND_IN char* initstate(unsigned seed, char* table, std::size_t bytes) noexcept {
  char* const previous = current_table();
  return initstate_r(seed, table, bytes, &generator()) == 0 ? previous : nullptr;
}

TOROID_STAND_IN char* setstate(char* table) noexcept {
  char* const previous = current_table();
  return setstate_r(table, &generator()) == 0 ? previous : nullptr;
}

TOROID_STAND_IN double drand48() noexcept { return draw(drand48_r); }
TOROID_STAND_IN long lrand48() noexcept { return draw(lrand48_r); }
TOROID_STAND_IN long mrand48() noexcept { return draw(mrand48_r); }
TOROID_STAND_IN void srand48(long seed) noexcept { srand48_r(seed, &generator48); }
TOROID_STAND_IN void lcong48(unsigned short* parameters) noexcept {
  lcong48_r(parameters, &generator48);
}

TOROID_STAND_IN unsigned short* seed48(unsigned short* seed) noexcept {
  seed48_r(seed, &generator48);
  return generator48.__old_x;
}

TOROID_STAND_IN char* strtok(char* text, const char* separators) noexcept {
  static char* rest = nullptr;
  return strtok_r(text, separators, &rest);
}

TOROID_STAND_IN tm* gmtime(const time_t* when) noexcept {
  return gmtime_r(when, &broken_down_time);
}
TOROID_STAND_IN tm* localtime(const time_t* when) noexcept {
  return localtime_r(when, &broken_down_time);
}

TOROID_STAND_IN char* asctime(const tm* when) noexcept {
  static std::array<char, 32> text{};
  return asctime_r(when, text.data());  // NOLINT(bugprone-unsafe-functions): the program chose it.
}

// NOLINTNEXTLINE(concurrency-mt-unsafe,bugprone-unsafe-functions): these are the rank's own.
TOROID_STAND_IN char* ctime(const time_t* when) noexcept { return asctime(localtime(when)); }
