toroid_add_firmware(toroid_msglayer stack.cpp)
foreach(folder collectives core dcmf memory mpi protocols shared tagged)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(toroid_msglayer PRIVATE ${sources})
endforeach()
target_link_libraries(toroid_msglayer PUBLIC toroid_dma toroid_collective_net toroid_placement)
target_include_directories(toroid_msglayer PUBLIC . include ${PROJECT_BINARY_DIR}/include)

toroid_add_firmware_library(toroid_firmware)
set_target_properties(toroid_firmware PROPERTIES OUTPUT_NAME toroid)
target_include_directories(toroid_firmware INTERFACE include ${PROJECT_BINARY_DIR}/include)
get_property(layers GLOBAL PROPERTY TOROID_LAYERS)
target_link_libraries(toroid_firmware PRIVATE ${layers} INTERFACE toroid_hal)
add_library(Toroid::firmware ALIAS toroid_firmware)

# For programs that use the firmware's C++ interfaces.
add_library(toroid_firmware_headers INTERFACE)
target_include_directories(toroid_firmware_headers INTERFACE $<TARGET_PROPERTY:toroid_msglayer,INTERFACE_INCLUDE_DIRECTORIES>)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h include/toroid/*.hpp)
foreach(header ${headers})
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()

# MPI's profiling interface: each call is declared and defined under a second name.
file(READ include/mpi.h mpi_header)
string(REGEX MATCHALL "\n[A-Za-z_]+ MPI_[^;]+" calls "${mpi_header}")
list(TRANSFORM calls REPLACE "^(\n[A-Za-z_]+) (MPI_.*)" "\\1 P\\2")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/pmpi.h CONTENT "/* Made from mpi.h. */${calls};\n")

file(GLOB_RECURSE mpi_sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} mpi/*.cpp)
foreach(source ${mpi_sources})
  set(names ${CMAKE_CURRENT_BINARY_DIR}/${source}.names.h)
  set(script ${PROJECT_SOURCE_DIR}/cmake/ProfilingNames.cmake)
  add_custom_command(OUTPUT ${names} DEPENDS ${source} ${script} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${CMAKE_CURRENT_SOURCE_DIR}/${source} -DOUTPUT=${names} -P ${script})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${names} COMPILE_OPTIONS "-include;${names}"
    COMPILE_DEFINITIONS "TOROID_VERSION=\"${PROJECT_VERSION}\"")
endforeach()

if(TOROID_BACK_END STREQUAL "hosted")
  add_subdirectory(watched)
endif()
