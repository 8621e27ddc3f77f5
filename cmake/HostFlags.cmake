# How a program for `toroid run` is built on the host. The build, toroid-cc and other projects use these.

# The simulated clock counts basic blocks, and charges copies by the byte, so none may be inlined.
set(copy_functions memcpy memmove memset strcpy strncpy bcopy bzero)
list(TRANSFORM copy_functions PREPEND "-fno-builtin-" OUTPUT_VARIABLE plain_copies)
list(TRANSFORM copy_functions PREPEND "-Wl,--wrap=" OUTPUT_VARIABLE charged_copies)
set(clock_flags -fPIC -fsanitize-coverage=trace-pc -U_FORTIFY_SOURCE)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  list(APPEND clock_flags -mstringop-strategy=libcall)
endif()

# The kernel must hear of memory that a program gives back.
set(watched_releases free realloc munmap _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm)
list(TRANSFORM watched_releases PREPEND "-Wl,--wrap=")

# Nothing may be shared between two copies of a program.
set(TOROID_PROGRAM_COMPILE_FLAGS ${clock_flags} ${plain_copies}
  -fno-gnu-unique -fno-semantic-interposition -fstack-clash-protection)
set(TOROID_PROGRAM_LINK_FLAGS ${charged_copies} ${watched_releases}
  -Wl,-z,defs -Wl,-u,main -Wl,-e,toroid_direct_start)
