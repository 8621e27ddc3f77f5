# The `link` back end. The firmware is not compiled again for it: it takes the place of the kernel
# beneath the platform's own back end, so a board is tested with the object code that ships.

set(bare ${CMAKE_CURRENT_SOURCE_DIR}/../ppc450/bare)

if(CMAKE_CROSSCOMPILING)
  add_kernel(link channel.cpp core_end.cpp frame.cpp
    board/start.S board/device_access.cpp board/kernel.cpp board/port.cpp
    ${bare}/heap.cpp ${bare}/library.cpp ${bare}/memory.cpp ${bare}/text.cpp)
  target_include_directories(toroid-link PRIVATE . include ${bare})
  return()
endif()

# What the host's end shares with a rank's.
add_library(toroid_link_objects OBJECT channel.cpp frame.cpp process/socket.cpp)
add_library(toroid_link_protocol STATIC $<TARGET_OBJECTS:toroid_link_objects>)
target_include_directories(toroid_link_protocol INTERFACE include)
target_link_libraries(toroid_link_protocol INTERFACE toroid_map)

add_library(toroid-link STATIC
  core_end.cpp process/kernel.cpp process/port.cpp ${bare}/heap.cpp $<TARGET_OBJECTS:toroid_link_objects>)
set_target_properties(toroid-link PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

# A C program links it with no C++ library.
foreach(part toroid_link_objects toroid-link)
  target_include_directories(${part} PRIVATE . include ${bare})
  target_compile_options(${part} PRIVATE -O2 -fno-exceptions -fno-rtti)
  target_link_libraries(${part} PRIVATE toroid-host toroid_warnings)
endforeach()
