// toroid-board: the Verilated top of the network board, in place of an FPGA. Its only pins are
// those of the UART, which this turns into standard input and output, bit by bit.
#include <Vnetwork_board.h>
#include <poll.h>
#include <unistd.h>
#include <verilated.h>

#include <array>
#include <cstdio>
#include <deque>
#include <string>

namespace {

constexpr unsigned clocks_per_bit = TOROID_CLOCKS_PER_BIT;
constexpr unsigned bits_per_byte = 10;

/// The far end of the board's serial line.
class Terminal {
 public:
  [[nodiscard]] bool is_quiet() const { return to_send_.empty() && received_clocks_ == 0; }

  /// Returns false if it waited, and the input is at its end.
  bool exchange(bool wait) {
    std::fflush(stdout);
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, wait ? -1 : 0) <= 0) {
      return true;
    }
    std::array<unsigned char, 4096> bytes{};
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    to_send_.insert(to_send_.end(), bytes.begin(), bytes.begin() + std::max<ssize_t>(count, 0));
    return count > 0 || !wait;
  }

  /// The level for the board's input during the next clock.
  bool drive() {
    if (to_send_.empty()) {
      return true;
    }
    const unsigned framed = 0x200U | unsigned{to_send_.front()} << 1;
    const bool level = (framed >> sent_clocks_ / clocks_per_bit & 1) != 0;
    if (++sent_clocks_ == bits_per_byte * clocks_per_bit) {
      sent_clocks_ = 0;
      to_send_.pop_front();
    }
    return level;
  }

  void sample(bool level) {
    if (received_clocks_ == 0 && level) {
      return;
    }
    if (received_clocks_ % clocks_per_bit == clocks_per_bit / 2) {
      received_ = received_ >> 1 | (level ? 0x200U : 0);
    }
    if (++received_clocks_ == bits_per_byte * clocks_per_bit) {
      received_clocks_ = 0;
      std::putchar(static_cast<int>(received_ >> 1 & 0xff));
    }
  }

 private:
  std::deque<unsigned char> to_send_;
  unsigned sent_clocks_ = 0;
  unsigned received_clocks_ = 0;
  unsigned received_ = 0;
};

void clock(Vnetwork_board& board) {
  board.clk_i = 0;
  board.eval();
  board.clk_i = 1;
  board.eval();
}

}  // namespace

int main(int argc, char** /*argv*/) {
  if (argc > 1 || isatty(STDIN_FILENO) != 0) {
    std::fputs("toroid-board plays a network board, as in: toroid cable ./tty -- toroid-board\n",
               stderr);
    return 2;
  }
  VerilatedContext context;
  context.threads(1);
  // Nothing may depend on how registers and memories come up.
  context.randReset(2);
  context.randSeed(1);
  context.assertOn(false);
  Vnetwork_board board{&context, ""};
  board.rx_i = 1;
  board.reset_i = 1;
  clock(board);
  clock(board);
  board.reset_i = 0;
  context.assertOn(true);

  constexpr unsigned clocks_between_exchanges = 16 * bits_per_byte * clocks_per_bit;
  Terminal terminal;
  const auto rests = [&] { return terminal.is_quiet() && board.idle_o != 0; };
  while (terminal.exchange(rests())) {
    for (unsigned count = 0; count < clocks_between_exchanges && !rests(); ++count) {
      board.rx_i = terminal.drive() ? 1 : 0;
      clock(board);
      terminal.sample(board.tx_o != 0);
    }
  }
  return 0;
}
