// What a program asks of the compute-node kernel, and how it can go wrong.
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string>

#include "support/on_rank.hpp"

using namespace toroid::test;

namespace {

void files() {
  const std::string name = "rank" + std::to_string(own_rank());
  std::ofstream{name} << "first " << own_rank() << "\n";
  std::ofstream{name, std::ios::app} << "second\n";
  struct stat status {};
  RANK_CHECK(stat(name.c_str(), &status) == 0 && status.st_size == 15);

  std::ifstream file{name};
  std::string word;
  RANK_CHECK(file.seekg(8) >> word && word == "second");
  RANK_CHECK(std::fopen("no/such/file", "r") == nullptr && errno == ENOENT);
}

void memory() {
  // Five of these do not fit in a rank's 2 GiB at once.
  constexpr std::size_t bytes = 500 << 20;
  for (int round = 0; round < 5; ++round) {
    auto* const block = static_cast<volatile char*>(
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    RANK_CHECK(block != MAP_FAILED && block[bytes - 1] == 0);
    block[bytes - 1] = 1;
    RANK_CHECK(munmap(const_cast<char*>(block), bytes) == 0);
  }
  RANK_CHECK(mmap(nullptr, 0x7ff00000, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) ==
             MAP_FAILED);
}

/// For these, a compiler tuned for the 440 would choose instructions that the emulator lacks.
void arithmetic() {
  volatile short left = -300;
  volatile short right = 200;
  volatile int total = 5;
  RANK_CHECK(total + left * right == -59995);
  alignas(8) char text[] = "eleven long";  // NOLINT(modernize-avoid-c-arrays)
  __asm__ volatile("" : : "r"(text) : "memory");
  RANK_CHECK(std::strlen(text) == 11);
  volatile double two = 2;
  RANK_CHECK(std::abs(std::sqrt(two) * std::exp(std::log(two) / 2) - 2) < 1e-15);
}

void time_is_instructions() {
  const std::uint64_t start = toroid::hal::cycles();
  __asm__ volatile(".rept 1000\n nop\n .endr");
  const std::uint64_t taken = toroid::hal::cycles() - start;
  RANK_CHECK(taken >= 2000 && taken < 2030);
}

[[gnu::noinline]] void run_illegal() { __asm__ volatile(".long 0x00001234"); }
[[gnu::noinline]] void read_wild() { __asm__ volatile("lis 9, 0x9000\n lwz 9, 4(9)" : : : "r9"); }
[[gnu::noinline]] void ask_for_socket() { RANK_CHECK(socket(AF_UNIX, SOCK_STREAM, 0) < 0); }

template <void (*Fault)()>
void on_rank_1() {
  if (own_rank() == 1) {
    Fault();
  }
}

}  // namespace

int main(int argc, char** argv) {
  return run_cases(argc, argv,
                   {{"files", files},
                    {"memory", memory},
                    {"arithmetic", arithmetic},
                    {"time", time_is_instructions},
                    {"illegal", on_rank_1<run_illegal>},
                    {"wild", on_rank_1<read_wild>},
                    {"unserved", on_rank_1<ask_for_socket>}});
}
