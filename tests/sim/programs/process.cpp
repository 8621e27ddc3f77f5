// Each rank must behave as a process of its own. They take turns between steps, through barriers.
#include <getopt.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "support/on_rank.hpp"

using namespace toroid::test;

// NOLINTBEGIN(concurrency-mt-unsafe): that these are safe between ranks is the point.
namespace {

int global = 5;
thread_local int per_thread = 6;

struct Witness {
  Witness() { ++global; }
  Witness(const Witness&) = delete;
  Witness& operator=(const Witness&) = delete;
  ~Witness() {
    if (speaks) {
      std::printf("%d destructor\n", own_rank());
    }
  }
  bool speaks = false;
} witness;

}  // namespace

/// With external linkage, GCC would share this static between copies unless told not to.
inline int& shared_by_default() {
  static int value = 7;
  return value;
}

namespace {

void globals() {
  RANK_CHECK(global == 6);
  global += own_rank();
  per_thread += own_rank();
  shared_by_default() += own_rank();
  errno = 100 + own_rank();
  barrier();
  RANK_CHECK(errno == 100 + own_rank());
  RANK_CHECK(global == 6 + own_rank() && per_thread == 6 + own_rank() &&
             shared_by_default() == 7 + own_rank());
}

void random_numbers() {
  // What glibc gives any process first.
  RANK_CHECK(rand() == 1804289383);
  std::array<int, 3> alone{};
  srand(static_cast<unsigned>(own_rank()));
  for (int& number : alone) {
    number = rand();
  }
  srand48(own_rank());
  const double fraction = drand48();
  srand(static_cast<unsigned>(own_rank()));
  srand48(own_rank());
  for (const int number : alone) {
    barrier();
    RANK_CHECK(rand() == number);
  }
  RANK_CHECK(drand48() == fraction);
}

void tokens() {
  std::string text = "a," + std::to_string(own_rank());
  RANK_CHECK(std::strtok(text.data(), ",") == std::string{"a"});
  barrier();
  RANK_CHECK(std::strtok(nullptr, ",") == std::to_string(own_rank()));
}

void options() {
  std::vector<std::string> words{"program", own_rank() % 2 == 0 ? "-abc" : "-cba",
                                 "file",    "--flag",
                                 "-n",      std::to_string(own_rank())};
  std::vector<char*> argv(words.size());
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  int flag = 0;
  const std::array<option, 2> known{{{"flag", no_argument, &flag, 1}, {}}};
  std::string seen;
  for (int letter = 0; letter != -1;) {
    letter =
        getopt_long(static_cast<int>(argv.size()), argv.data(), "abcn:", known.data(), nullptr);
    barrier();
    seen += letter == 'n' ? std::string{optarg}
                          : std::string(letter > 0 ? 1 : 0, static_cast<char>(letter));
    seen += std::exchange(flag, 0) != 0 ? "!" : "";
  }
  RANK_CHECK(seen == words[1].substr(1) + "!" + words[5]);
  RANK_CHECK(optind == 5 && argv[5] == words[2]);
}

void exceptions() {
  try {
    try {
      throw std::runtime_error{std::to_string(own_rank())};
    } catch (...) {
      barrier();
      throw;
    }
  } catch (const std::runtime_error& error) {
    RANK_CHECK(error.what() == std::to_string(own_rank()));
  }
}

void pieces_of_lines() {
  if (own_rank() == 1) {
    std::cout << std::hex;
  }
  std::printf("rank %d", own_rank());
  std::fflush(stdout);
  barrier();
  std::cout << " says " << 255 << std::flush;
  barrier();
  RANK_CHECK(write(STDOUT_FILENO, " twice\nand stops", 16) == 16);
  std::cerr << "error " << own_rank() << '\n';
}

void exit_handlers() {
  witness.speaks = true;
  std::atexit([] { std::printf("%d handler\n", own_rank()); });
  MPI_Finalize();
  sleep(static_cast<unsigned>(own_rank()));
  std::exit(own_rank() == 1 ? 9 : 0);
}

void clocks() {
  const auto read_all = [] {
    timeval day{};
    timespec monotonic{};
    gettimeofday(&day, nullptr);
    clock_gettime(CLOCK_MONOTONIC, &monotonic);
    return std::array{
        MPI_Wtime(), static_cast<double>(day.tv_sec) + 1e-6 * static_cast<double>(day.tv_usec),
        static_cast<double>(monotonic.tv_sec) + 1e-9 * static_cast<double>(monotonic.tv_nsec),
        std::chrono::duration<double>{std::chrono::steady_clock::now().time_since_epoch()}.count()};
  };
  const auto before = read_all();
  sleep(3600);
  usleep(500);
  const auto after = read_all();
  for (std::size_t index = 0; index < before.size(); ++index) {
    RANK_CHECK(std::abs(after[index] - before[index] - 3600.0005) < 3e-6);
  }
}

void computing_takes_time() {
  std::vector<std::uint8_t> bytes(1000000);
  const double start = MPI_Wtime();
  fill(bytes, 1);
  const double computed = MPI_Wtime();
  std::memmove(&bytes[0], &bytes[200000], 800000);
  const double copied = MPI_Wtime();
  RANK_CHECK(computed - start > 1e6 * 2 / 850e6 && copied - computed >= 400000 / 850e6);
}

/// Rank 1 never calls MPI while it waits for the DMA engine to change its memory.
void spin_on_memory() {
  static std::array<volatile char, 20000> buffer;
  void* const data = const_cast<char*>(buffer.data());
  buffer.back() = own_rank() == 0 ? 1 : 0;
  if (own_rank() == 0) {
    MPI_Send(data, buffer.size(), MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  } else if (own_rank() == 1) {
    MPI_Request request{};
    MPI_Probe(0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Irecv(data, buffer.size(), MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
    while (buffer.back() == 0) {
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  }
}

[[gnu::noinline]] int descend(const volatile char* above, int depth) {  // NOLINT(misc-no-recursion)
  std::array<volatile char, 1000> frame{};
  return depth == 0 ? 0 : descend(frame.data(), depth - 1) + *above;
}

[[gnu::noinline]] void store_through(volatile int* pointer) { *pointer = 1; }

template <auto Crash>
void on_rank_two() {
  if (own_rank() == 2) {
    std::printf("last words");
    Crash();
  }
}

void overflow() { RANK_CHECK(descend("", own_rank() * 100000) == 0); }
void null_store() { store_through(reinterpret_cast<int*>(std::getenv("no such variable"))); }
void uncaught() { throw std::runtime_error{"nobody catches this"}; }

}  // namespace
// NOLINTEND(concurrency-mt-unsafe)

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"globals", globals},
                    {"random", random_numbers},
                    {"tokens", tokens},
                    {"options", options},
                    {"exceptions", exceptions},
                    {"lines", pieces_of_lines},
                    {"exit", exit_handlers},
                    {"clocks", clocks},
                    {"computing", computing_takes_time},
                    {"spin_on_memory", spin_on_memory},
                    {"overflow", on_rank_two<overflow>},
                    {"null", on_rank_two<null_store>},
                    {"uncaught", on_rank_two<uncaught>}});
}
