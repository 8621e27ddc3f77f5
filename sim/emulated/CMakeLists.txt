# The CPU back end for PowerPC binaries. Unicorn is under the GPL, so this is an executable of its
# own, to which `toroid run` hands such a binary over.

# The names of Linux's system calls come from the headers that the target's libc was built with.
execute_process(COMMAND ${TOROID_PPC450_CC} -dM -E -include asm/unistd.h -x c /dev/null
  OUTPUT_VARIABLE definitions COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "__NR_[a-z0-9_]+ [0-9]+" calls "${definitions}")
list(TRANSFORM calls REPLACE "__NR_(.+) (.+)" "{\\2, \"\\1\"},")
list(SORT calls COMPARE NATURAL)
list(JOIN calls "\n" calls)
file(CONFIGURE OUTPUT linux_calls.inc CONTENT "${calls}\n")

add_executable(toroid-ppc450
  back_end.cpp bare_core.cpp emulated_core.cpp emulated_program.cpp
  cpu/address_space.cpp cpu/cpu.cpp
  kernel/descriptors.cpp kernel/file_calls.cpp kernel/libc_core.cpp kernel/memory_calls.cpp
  kernel/process_calls.cpp kernel/time_calls.cpp
  program/call_watch.cpp program/executable.cpp program/instruction.cpp program/profile.cpp)
target_include_directories(toroid-ppc450 PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(toroid-ppc450 PRIVATE
  toroid_cli toroid_sim toroid_ppc450_abi toroid_warnings PkgConfig::unicorn)
target_compile_options(toroid-ppc450 PRIVATE -O2)
