# What toroid-cc and toroid-c++ link into a program.

execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" -x c /dev/null ERROR_VARIABLE link_command)
string(REGEX MATCH "-dynamic-linker\"? \"?([^ \"]+)" _ "${link_command}")
set_source_files_properties(direct_start.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOROID_INTERPRETER=\"${CMAKE_MATCH_1}\"")

add_library(toroid-rank STATIC
  direct_start.cpp getopt.cpp hidden_state.cpp process.cpp streams.cpp time.cpp unmapping.cpp
  $<TARGET_OBJECTS:toroid_copy_costs>)
add_library(toroid-rank-cxx STATIC cxx_library.cpp cxx_unmapping.cpp)
foreach(runtime toroid-rank toroid-rank-cxx)
  target_link_libraries(${runtime} PRIVATE toroid-host toroid_warnings)
  target_include_directories(${runtime} PRIVATE ../..)
  # libc's headers would define some of the same functions inline, and GCC would call one from another.
  target_compile_options(${runtime} PRIVATE -O2 -fno-exceptions -fno-builtin -U_FORTIFY_SOURCE -D__NO_INLINE__)
  set_target_properties(${runtime} PROPERTIES
    POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
endforeach()
add_library(Toroid::rank ALIAS toroid-rank)
add_library(Toroid::rank-cxx ALIAS toroid-rank-cxx)
configure_file(exports.map ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/toroid-exports.map COPYONLY)
