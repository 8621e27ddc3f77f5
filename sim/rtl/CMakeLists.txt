# One node is Verilated; the machine makes as many as its shape needs.

file(STRINGS sources.txt rtl_sources)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS sources.txt)
list(TRANSFORM rtl_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)

set(map_package ${CMAKE_CURRENT_BINARY_DIR}/map_pkg.sv)
add_custom_command(OUTPUT ${map_package} COMMAND toroid-map --package ${map_package} DEPENDS toroid-map)
add_custom_target(rtl_map DEPENDS ${map_package})

set(verilator_input --top-module node --assert ${CMAKE_CURRENT_SOURCE_DIR}/waivers.vlt
  ${map_package} ${rtl_sources})
add_custom_target(rtl_lint COMMAND ${VERILATOR_BIN} --lint-only -Wall ${verilator_input} VERBATIM)
add_dependencies(rtl_lint rtl_map)

# Verilator's own `verilate()` runs at configure time, before the map package exists. The files
# that Verilator writes vary with its version, so they are compiled as one.
set(verilated ${CMAKE_CURRENT_BINARY_DIR}/verilated)
add_custom_command(
  OUTPUT ${verilated}/all.cpp ${verilated}/Vnode.h ${verilated}/Vnode__Syms.h
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${verilated}
  COMMAND ${CMAKE_COMMAND} -E env VERILATOR_ROOT=${VERILATOR_ROOT}
    ${VERILATOR_BIN} --cc --Mdir ${verilated} -O3 --x-assign fast --x-initial fast
    --output-split 0 -Wno-fatal ${verilator_input}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${verilated} -P ${PROJECT_SOURCE_DIR}/cmake/IncludeAll.cmake
  DEPENDS rtl_map ${map_package} ${rtl_sources} waivers.vlt
  COMMENT "Verilating the node"
  VERBATIM)

add_library(toroid_rtl STATIC ${verilated}/all.cpp
  ${VERILATOR_ROOT}/include/verilated.cpp ${VERILATOR_ROOT}/include/verilated_threads.cpp)
target_include_directories(toroid_rtl SYSTEM PUBLIC
  ${verilated} ${VERILATOR_ROOT}/include ${VERILATOR_ROOT}/include/vltstd)
target_compile_definitions(toroid_rtl PUBLIC VL_TIME_CONTEXT)
# Standard output belongs to the program that is being run.
target_compile_options(toroid_rtl PRIVATE -O2 -w "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)")
target_link_libraries(toroid_rtl PUBLIC Threads::Threads)
