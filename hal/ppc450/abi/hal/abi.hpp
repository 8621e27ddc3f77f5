// What a PowerPC binary and the board that loads it agree on. Addresses are the core's, and RAM's
// are also bus addresses.
#pragma once

#include <cstdint>

#include "hal/personality.hpp"

namespace toroid::hal::abi {

/// It changes whenever anything in this file does.
inline constexpr std::uint32_t version = 1;

inline constexpr std::uint32_t boot_block_address = 0x7fc0'0000;
inline constexpr std::uint32_t ram_end = 0x8000'0000;
inline constexpr std::uint32_t node_registers = 0xe000'0000;
inline constexpr std::uint32_t mailbox_registers = 0xe010'0000;

enum class Kind : std::uint32_t { libc, bare, link };

/// The section `.toroid` of every binary.
template <typename Address>
struct Label {
  std::uint32_t abi_version = version;
  std::uint32_t personality_bytes = sizeof(Personality);
  Kind kind;
  Address library_text;  ///< The program's own code lies below it.
};

/// The loader leaves this in RAM.
struct BootBlock {
  std::uint32_t stack_top;
  std::uint32_t heap_start;  ///< For a bare image, which has no kernel to ask.
  std::uint32_t heap_end;
  std::uint32_t argc;
  std::uint32_t argv;
  std::uint32_t environment;
  Personality personality;
};

/// hal::Waiting, as it lies in the core's memory.
struct WaitingNote {
  std::uint32_t call;
  std::uint8_t what;
  std::int32_t peer;
  std::int32_t tag;
};

/// Write-only registers by which a bare image reaches the machine's control system.
enum class Mailbox : std::uint32_t {
  console = 0,     ///< One character.
  exit = 4,        ///< This rank's status.
  cause = 8,       ///< The address of the text for `abort`.
  abort = 12,      ///< The job's status.
  sleep = 16,      ///< The address of a WaitingNote. The core stalls until its next event.
  vain_poll = 20,  ///< The address of a WaitingNote.
};

/// The system calls that a compute-node kernel adds to Linux's. hal/kernel.hpp explains most.
enum class Call : std::uint32_t {
  allocate = 1024,
  release,
  pin,
  unpin,
  drop_pins,            ///< Address and bytes.
  set_interrupt_entry,  ///< A function or 0, and the address of the word that masks it.
  end_interrupt,        ///< That function's last act. Every register is restored.
  take_interrupts,
  wait_for_event,
  polled_in_vain,
  abort_job,  ///< Status and text.
};

}  // namespace toroid::hal::abi
