# toroid_add_executable(NAME SOURCE...) builds a program for `toroid run`, as toroid-cc does: for the
# host, or for PowerPC under the toolchain file ppc450.cmake.
function(toroid_add_executable name)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "ppc450")
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Ppc450Flags.cmake)
    add_executable(${name} ${ARGN})
    target_compile_options(${name} PRIVATE ${TOROID_PPC450_COMPILE_FLAGS})
    target_link_options(${name} PRIVATE ${TOROID_PPC450_LINK_FLAGS})
    target_link_libraries(${name} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,Toroid::libc>" Toroid::firmware)
  else()
    include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/HostFlags.cmake)
    add_library(${name} MODULE ${ARGN})
    target_compile_options(${name} PRIVATE ${TOROID_PROGRAM_COMPILE_FLAGS})
    target_link_options(${name} PRIVATE ${TOROID_PROGRAM_LINK_FLAGS}
      "-Wl,--version-script=$<TARGET_FILE_DIR:Toroid::rank>/toroid-exports.map")
    target_link_libraries(${name} PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,Toroid::rank,Toroid::rank-cxx>" Toroid::firmware)
    set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX "")
  endif()
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
