// The conformance suite. Each case is a job of its own, on a machine of any shape and mode. Each
// needs as little as it can of what later ones test, so the first to fail points at the fault.
// None depends on timing, and all are short, since a serial line is slow.
#pragma once

#include "support/on_rank.hpp"

namespace toroid::test::conformance {

inline torus::Shape shape() { return {hal::personality().size, hal::personality().wraps}; }

void registers();
void local_copy();
void memory_fifo();
void direct_put();
void remote_get();
void deposit();
void refused_put();

void tree_broadcast();
void tree_reduction();
void global_barrier();

void short_protocol();
void eager_protocol();
void rendezvous_protocol();
void put_and_get();
void interrupts();
void mpi_ring();
void mpi_collectives();

}  // namespace toroid::test::conformance
