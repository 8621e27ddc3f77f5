# One node is Verilated; the machine makes as many as its shape needs. The network board is too.

set(TOROID_BOARD_SHAPE 2x1x1 CACHE STRING "The shape of the stand-in network board")

function(read_sources variable folder)
  file(STRINGS ${folder}/sources.txt sources)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/sources.txt)
  list(TRANSFORM sources PREPEND ${folder}/)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
read_sources(node_sources ${CMAKE_CURRENT_SOURCE_DIR})
read_sources(board_sources ${CMAKE_CURRENT_SOURCE_DIR}/board)

set(map_package ${CMAKE_CURRENT_BINARY_DIR}/map_pkg.sv)
add_custom_command(OUTPUT ${map_package} COMMAND toroid-registers --package ${map_package} DEPENDS toroid-registers)
add_custom_target(rtl_map DEPENDS ${map_package})
add_custom_target(rtl_lint)

add_library(toroid_verilator STATIC
  ${VERILATOR_ROOT}/include/verilated.cpp ${VERILATOR_ROOT}/include/verilated_threads.cpp)
target_include_directories(toroid_verilator SYSTEM PUBLIC ${VERILATOR_ROOT}/include ${VERILATOR_ROOT}/include/vltstd)
target_compile_definitions(toroid_verilator PUBLIC VL_TIME_CONTEXT)
# Standard output belongs to the program that is being run.
set(verilated_flags -w "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)")
target_compile_options(toroid_verilator PRIVATE -O2 ${verilated_flags})
target_link_libraries(toroid_verilator PUBLIC Threads::Threads)

# Verilator's own `verilate()` runs at configure time, before the map package exists. The files
# that Verilator writes vary with its version, so they are compiled as one.
function(add_verilated name model top)
  cmake_parse_arguments(PARSE_ARGV 3 "" "" "OPTIMISE;VARIANT" "SOURCES;OPTIONS")
  set(files ${CMAKE_CURRENT_SOURCE_DIR}/verilator.vlt ${map_package} ${_SOURCES})
  set(input --top-module ${top} --assert ${_OPTIONS} ${files})
  add_custom_target(${model}${_VARIANT}_lint COMMAND ${VERILATOR_BIN} --lint-only -Wall ${input} VERBATIM)
  add_dependencies(${model}${_VARIANT}_lint rtl_map)
  if(model STREQUAL top AND NOT _VARIANT)
    add_dependencies(rtl_lint ${model}${_VARIANT}_lint)
  endif()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${model}${_VARIANT})
  if(model STREQUAL "node" AND verilator_VERSION VERSION_EQUAL 5.006)
    list(APPEND finishing ${CMAKE_CURRENT_SOURCE_DIR}/LocaliseTemporaries.cmake)
  endif()
  list(APPEND finishing ${PROJECT_SOURCE_DIR}/cmake/IncludeAll.cmake)
  list(TRANSFORM finishing PREPEND "COMMAND;${CMAKE_COMMAND};-DFOLDER=${folder};-P;" OUTPUT_VARIABLE finishing_commands)
  add_custom_command(
    OUTPUT ${folder}/all.cpp ${folder}/V${model}.h ${folder}/V${model}__Syms.h
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${CMAKE_COMMAND} -E env VERILATOR_ROOT=${VERILATOR_ROOT}
      ${VERILATOR_BIN} --cc --prefix V${model} --Mdir ${folder} -O3 -fno-split -fno-reloop --x-assign fast --output-split 0 -Wno-fatal ${input}
    ${finishing_commands}
    DEPENDS rtl_map ${files} ${finishing}
    COMMENT "Verilating ${model}"
    VERBATIM)
  add_library(${name} STATIC ${folder}/all.cpp)
  target_include_directories(${name} SYSTEM PUBLIC ${folder})
  target_compile_options(${name} PRIVATE ${_OPTIMISE} ${verilated_flags})
  target_link_libraries(${name} PUBLIC toroid_verilator)
endfunction()

list(TRANSFORM node_sources REPLACE "/clocks/" "/clocks/model/" OUTPUT_VARIABLE model_sources)
add_verilated(toroid_rtl node node OPTIMISE -O2 OPTIONS --x-initial fast SOURCES ${model_sources})

# A second node, for --waves. It only plays back what a few nodes were given, so it need not be quick.
find_package(ZLIB REQUIRED)
add_verilated(toroid_traced_rtl traced_node node OPTIMISE -O0
  OPTIONS --x-initial fast --trace-fst --trace-structs --trace-max-width 2048 --no-trace-params SOURCES ${node_sources})
target_sources(toroid_traced_rtl PRIVATE ${VERILATOR_ROOT}/include/verilated_fst_c.cpp)
target_link_libraries(toroid_traced_rtl PRIVATE ZLIB::ZLIB)
# This writer of FST, in later Verilators, brings no LZ4 of its own (Debian: liblz4-dev).
if(EXISTS ${VERILATOR_ROOT}/include/fstcpp)
  find_library(TOROID_LZ4 lz4 REQUIRED)
  target_link_libraries(toroid_traced_rtl PRIVATE ${TOROID_LZ4})
endif()

# And one with the routing rule that scripts/try-routing has put in the build folder.
list(TRANSFORM model_sources REPLACE ".*/routing_pkg.sv" ${PROJECT_BINARY_DIR}/trial/routing_pkg.sv OUTPUT_VARIABLE trial_sources)
add_verilated(toroid_trial_rtl node node VARIANT _trial OPTIMISE -Og OPTIONS --x-initial fast SOURCES ${trial_sources})
set_target_properties(toroid_trial_rtl PROPERTIES EXCLUDE_FROM_ALL ON)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS node.sv)
file(STRINGS node.sv inputs REGEX "^ +input ")
list(TRANSFORM inputs REPLACE ".* ([a-z_]+_i),.*" "  visit(node.\\1)")
file(CONFIGURE OUTPUT node_inputs.hpp CONTENT
  "// Made from node.sv.\n#pragma once\nvoid for_each_input(auto& node, auto visit) {${inputs};}\n")
target_include_directories(toroid_verilator SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR})

# The quickest UART that there can be, since each bit of it clocks every node.
set(clocks_per_bit 2)
string(REGEX REPLACE "^(.+)x(.+)x(.+)$" "-GSIZE_X=\\1;-GSIZE_Y=\\2;-GSIZE_Z=\\3" board_size ${TOROID_BOARD_SHAPE})
add_verilated(toroid_board_rtl network_board network_board OPTIMISE -O1
  OPTIONS ${board_size} -GCLOCKS_PER_BIT=${clocks_per_bit} SOURCES ${node_sources} ${board_sources})
target_compile_definitions(toroid_board_rtl INTERFACE TOROID_CLOCKS_PER_BIT=${clocks_per_bit})
