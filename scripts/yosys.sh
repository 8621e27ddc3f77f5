#!/usr/bin/env bash
# What the scripts that run Yosys share. YOSYS may name the program.

yosys=${YOSYS:-yosys}
if [[ $("$yosys" -p 'help read_slang' 2>/dev/null) != *--top* ]]; then
  cat >&2 <<END
$0 needs Yosys with read_slang. Version 0.69 has it; Debian 12's 0.23 does not. For example:
  micromamba create -y -p ~/yosys -c conda-forge yosys
  YOSYS=~/yosys/bin/yosys $0
END
  exit 2
fi

scripts/set-up
cmake --build build --target rtl_map

sources_in() { sed "s|^|$1/|" "$1/sources.txt"; }
