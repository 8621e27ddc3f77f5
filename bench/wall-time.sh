#!/usr/bin/env bash
# What the benchmarks of wall time share. Source it.
build=$(cd "$(dirname "${BASH_SOURCE[0]}")/../build" && pwd)
PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Runs a command, and prints the seconds that it took. Its output is left in $scratch/output.
seconds() {
  local start=$EPOCHREALTIME
  "$@" >"$scratch/output" 2>&1 || { cat "$scratch/output" >&2; echo "failed: $*" >&2; exit 1; }
  calculate "$EPOCHREALTIME - $start"
}

calculate() { awk "BEGIN { printf \"%.6f\", $1 }"; }

median() { printf '%s\n' "$@" | sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'; }
