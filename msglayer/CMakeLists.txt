toroid_add_firmware(toroid_msglayer stack.cpp)
foreach(folder collectives core dcmf memory mpi protocols tagged)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(toroid_msglayer PRIVATE ${sources})
endforeach()
target_include_directories(toroid_msglayer PUBLIC . include)
target_link_libraries(toroid_msglayer PUBLIC toroid_dma toroid_collective_net)

toroid_add_firmware_library(toroid_firmware)
set_target_properties(toroid_firmware PROPERTIES OUTPUT_NAME toroid)
target_include_directories(toroid_firmware INTERFACE include)
get_property(layers GLOBAL PROPERTY TOROID_LAYERS)
target_link_libraries(toroid_firmware PRIVATE ${layers})

# For programs that use the firmware's C++ interfaces.
add_library(toroid_firmware_headers INTERFACE)
target_include_directories(toroid_firmware_headers INTERFACE $<TARGET_PROPERTY:toroid_msglayer,INTERFACE_INCLUDE_DIRECTORIES>)

file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/include include/*.h)
foreach(header ${headers})
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
