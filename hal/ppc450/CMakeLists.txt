# The HAL, with this back end behind it.
add_library(toroid_hal INTERFACE)
target_include_directories(toroid_hal INTERFACE include)
target_link_libraries(toroid_hal INTERFACE toroid_ppc450_abi)

# The firmware is compiled once, and linked with any kernel. label.cpp must come first.
function(add_kernel kind)
  set(shared label.cpp copy.S windows.S)
  list(TRANSFORM shared PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/)
  add_library(toroid-${kind} STATIC ${shared} ${ARGN})
  target_compile_definitions(toroid-${kind} PRIVATE TOROID_KIND=${kind})
  target_compile_options(toroid-${kind} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${TOROID_FIRMWARE_FLAGS}>)
  target_link_libraries(toroid-${kind} PRIVATE toroid_hal toroid_warnings)
endfunction()

add_kernel(libc libc/kernel.cpp libc/unmapping.cpp)
add_library(Toroid::libc ALIAS toroid-libc)
add_kernel(bare bare/start.S bare/heap.cpp bare/kernel.cpp bare/library.cpp bare/memory.cpp bare/text.cpp)
set_source_files_properties(bare/text.cpp PROPERTIES COMPILE_OPTIONS -Os)
configure_file(bare/image.ld ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/toroid-bare.ld COPYONLY)
