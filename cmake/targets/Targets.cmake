# Settings that the project's targets share.

add_library(toroid_warnings INTERFACE)
target_compile_options(toroid_warnings INTERFACE
  -Wall -Wextra -Wconversion -Wshadow $<$<BOOL:${TOROID_WERROR}>:-Werror>)

# Firmware is optimised alike in every kind of build, since that sets its cost.
set(TOROID_FIRMWARE_FLAGS -O2 -g -ffreestanding -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -fno-strict-aliasing -fno-stack-protector)

if(TOROID_BACK_END STREQUAL "ppc450")
  include(${CMAKE_CURRENT_LIST_DIR}/Ppc450Targets.cmake)
else()
  include(${CMAKE_CURRENT_LIST_DIR}/HostTargets.cmake)
endif()

include(${CMAKE_CURRENT_LIST_DIR}/SmallSources.cmake)

include(${CMAKE_CURRENT_LIST_DIR}/../Executables.cmake)

# One of the project's own programs.
function(toroid_add_program name)
  toroid_add_executable(${name} ${ARGN})
  target_compile_options(${name} PRIVATE -O2)
  target_link_libraries(${name} PRIVATE toroid_warnings)
endfunction()

# A layer of the firmware.
function(toroid_add_firmware name)
  add_library(${name} OBJECT ${ARGN})
  target_compile_options(${name} PRIVATE ${TOROID_FIRMWARE_FLAGS})
  target_link_libraries(${name} PRIVATE toroid_warnings)
  set_source_files_properties(${TOROID_SMALL_SOURCES} PROPERTIES COMPILE_OPTIONS -Os)
  set_property(GLOBAL APPEND PROPERTY TOROID_LAYERS ${name})
endfunction()
