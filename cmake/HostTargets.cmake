# How firmware and programs are built for the host.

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

# How a program for `toroid run` is built. Nothing may be shared between two copies of it.
set(TOROID_PROGRAM_COMPILE_FLAGS ${clock_flags} ${plain_copies}
  -fno-gnu-unique -fno-semantic-interposition -fstack-clash-protection)
set(TOROID_PROGRAM_LINK_FLAGS ${charged_copies} ${watched_releases}
  -Wl,-z,defs -Wl,-u,main -Wl,-e,toroid_direct_start)

list(APPEND TOROID_FIRMWARE_FLAGS ${clock_flags} -fno-semantic-interposition -fvisibility-inlines-hidden)

set(TOROID_FIRMWARE_CHECKS "" CACHE STRING "More options for the firmware, such as -fsanitize=address")
list(APPEND TOROID_FIRMWARE_FLAGS ${TOROID_FIRMWARE_CHECKS})

# All the firmware in one library, whose code every rank shares. It links with no C++ library.
function(toroid_add_firmware_library name)
  add_library(${name} SHARED)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
  target_link_libraries(${name} PRIVATE toroid_firmware_clock toroid_copy_costs)
  target_link_options(${name} PRIVATE ${charged_copies} -Wl,-z,defs -Wl,-Bsymbolic ${TOROID_FIRMWARE_CHECKS})
endfunction()

# A program for `toroid run`, built as toroid-cc builds one.
function(toroid_add_program name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE ${TOROID_PROGRAM_COMPILE_FLAGS} -O2)
  target_link_options(${name} PRIVATE ${TOROID_PROGRAM_LINK_FLAGS}
    -Wl,--version-script=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/toroid-exports.map)
  target_link_libraries(${name} PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,toroid-rank,toroid-rank-cxx>"
    toroid_firmware toroid-host toroid_warnings)
endfunction()

# A program that is an ordinary process and reaches its node over a link, as toroid-cc --target=link
# builds one.
function(toroid_add_link_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,toroid-link>" toroid_firmware toroid-host toroid_warnings)
endfunction()
