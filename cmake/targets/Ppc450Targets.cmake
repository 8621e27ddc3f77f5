# How firmware and programs are built in the cross build.

include(${CMAKE_CURRENT_LIST_DIR}/../Ppc450Flags.cmake)

# Scheduling before registers are allocated makes the short paths save and restore more of them.
list(APPEND TOROID_FIRMWARE_FLAGS -fno-schedule-insns -msdata=sysv -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables)

# All the firmware in one library.
function(toroid_add_firmware_library name)
  add_library(${name} STATIC)
endfunction()

function(toroid_add_image name kernel)
  add_executable(${name} ${ARGN})
  set(script ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/toroid-bare.ld)
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LINK_DEPENDS ${script})
  target_compile_options(${name} PRIVATE ${TOROID_PPC450_BARE_COMPILE_FLAGS} -O2)
  target_link_options(${name} PRIVATE ${TOROID_PPC450_BARE_LINK_FLAGS} -T ${script})
  target_link_libraries(${name} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,${kernel}>" toroid_warnings)
endfunction()

# A bare image with every function of every layer in it, so that its link proves them freestanding.
# NAME.map says where each byte came from.
function(toroid_add_bare_image name)
  toroid_add_image(${name} toroid-bare ${ARGN})
  target_compile_options(${name} PRIVATE -fno-rtti)
  target_link_options(${name} PRIVATE -Wl,--cref,-Map=${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  get_property(layers GLOBAL PROPERTY TOROID_LAYERS)
  list(TRANSFORM layers REPLACE "(.+)" "$<TARGET_OBJECTS:\\1>" OUTPUT_VARIABLE objects)
  target_link_libraries(${name} PRIVATE ${objects} gcc toroid_firmware_headers)
  add_dependencies(${name} ${layers})
endfunction()

# An image for a CPU board, as toroid-cc --target=ppc450-link builds one.
function(toroid_add_link_program name)
  toroid_add_image(${name} toroid-link ${ARGN})
  target_link_options(${name} PRIVATE -Wl,--gc-sections)
  target_link_libraries(${name} PRIVATE toroid_firmware gcc)
endfunction()
