# How firmware and programs are built for the host.

include(${CMAKE_CURRENT_LIST_DIR}/../HostFlags.cmake)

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

# A program that is an ordinary process and reaches its node over a link, as toroid-cc --target=link
# builds one.
function(toroid_add_link_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE
    "$<LINK_LIBRARY:WHOLE_ARCHIVE,toroid-link>" toroid_firmware toroid-host toroid_warnings)
endfunction()
