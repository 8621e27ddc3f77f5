# toroid-cc and toroid-c++, and the commands that an MPI project expects.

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
