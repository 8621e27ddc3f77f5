# The suite that `toroid hil` runs: once for simulated ranks, and once for those on a link.
set(sources collective_net.cpp dma.cpp main.cpp messages.cpp)
toroid_add_program(conformance_simulated ${sources})
toroid_add_link_program(conformance_link ${sources})

if(CMAKE_CROSSCOMPILING)
  set(folder ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/conformance)
else()
  set(folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/conformance)
endif()
foreach(place simulated link)
  target_include_directories(conformance_${place} PRIVATE ..)
  target_link_libraries(conformance_${place} PRIVATE toroid_firmware_headers)
  set_target_properties(conformance_${place} PROPERTIES
    OUTPUT_NAME ${place} RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_dependencies(test_programs conformance_${place})
endforeach()

# The names of the cases are read from the source, so that none can be left out.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS main.cpp)
file(READ main.cpp text)
string(REGEX MATCHALL "Case{\"[a-z_]+" cases "${text}")
list(TRANSFORM cases REPLACE ".*\"" "")
list(JOIN cases "\n" cases)
file(CONFIGURE OUTPUT ${folder}/cases.txt CONTENT "${cases}\n")
