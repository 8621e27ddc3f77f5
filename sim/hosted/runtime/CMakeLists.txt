# What toroid-cc and toroid-c++ link into a program, and those two commands.

execute_process(COMMAND ${CMAKE_C_COMPILER} "-###" -x c /dev/null ERROR_VARIABLE link_command)
string(REGEX MATCH "-dynamic-linker\"? \"?([^ \"]+)" _ "${link_command}")
set_source_files_properties(direct_start.cpp PROPERTIES COMPILE_DEFINITIONS
  "TOROID_INTERPRETER=\"${CMAKE_MATCH_1}\"")

add_library(toroid-rank STATIC
  direct_start.cpp hidden_state.cpp options.cpp process.cpp streams.cpp time.cpp unmapping.cpp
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

function(add_compiler_command name compiler cross_compiler runtime_libraries)
  foreach(flags PROGRAM_COMPILE PROGRAM_LINK PPC450_CPU PPC450_COMPILE PPC450_LINK PPC450_BARE_COMPILE PPC450_BARE_LINK)
    list(JOIN TOROID_${flags}_FLAGS " " ${flags})
  endforeach()
  configure_file(toroid-cc.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name} @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

add_compiler_command(toroid-cc ${CMAKE_C_COMPILER} ${TOROID_PPC450_PREFIX}gcc
  "-ltoroid-rank -Wl,--no-whole-archive -ltoroid-rank-cxx")
add_compiler_command(toroid-c++ ${CMAKE_CXX_COMPILER} ${TOROID_PPC450_PREFIX}g++ "-ltoroid-rank -ltoroid-rank-cxx")

# MPI's usual names, in a folder of their own so that they never shadow the system's.
set(mpi_commands ${PROJECT_BINARY_DIR}/mpi/bin)
configure_file(mpiexec ${mpi_commands}/mpiexec COPYONLY)
file(CREATE_LINK mpiexec ${mpi_commands}/mpirun SYMBOLIC)
file(CREATE_LINK ../../bin/toroid-cc ${mpi_commands}/mpicc SYMBOLIC)
file(CREATE_LINK ../../bin/toroid-c++ ${mpi_commands}/mpicxx SYMBOLIC)
file(CREATE_LINK mpicxx ${mpi_commands}/mpic++ SYMBOLIC)
