// One tick of a Verilated node, whose `clk_i` has just changed.
#pragma once

#include <Vnode.h>
#include <Vnode___024root.h>

#include <stdexcept>

#if VERILATOR_VERSION_INTEGER / 1000 == 5006

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): Verilator's names.
void Vnode___024root___eval_ico(Vnode___024root*);
void Vnode___024root___eval_triggers__act(Vnode___024root*);
void Vnode___024root___eval_nba(Vnode___024root*);
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

/// This version's `eval` spends a tenth of a tick on loops that a node goes round once: its inputs
/// settle, its clocks rise, and its registers change.
inline void evaluate_tick(Vnode& /*model*/, Vnode___024root& root) {
  root.__VicoTriggered.at(0) = true;
  Vnode___024root___eval_ico(&root);
  Vnode___024root___eval_triggers__act(&root);
  // A byte at a time, as they were written, or the host would stall.
  for (std::size_t clock = 0; clock < sizeof root.__VactTriggered; ++clock) {
    root.__VnbaTriggered.at(clock) = static_cast<volatile bool&>(root.__VactTriggered.at(clock));
  }
  Vnode___024root___eval_nba(&root);
  Vnode___024root___eval_triggers__act(&root);
  if (root.__VactTriggered.any()) [[unlikely]] {
    throw std::logic_error("the RTL has a clock that node_clocks does not make");
  }
}

#else

inline void evaluate_tick(Vnode& model, Vnode___024root& /*root*/) { model.eval_step(); }

#endif
