toroid_add_firmware(toroid_msglayer
  stack.cpp
  collectives/exchanges.cpp collectives/executor.cpp collectives/reduction.cpp collectives/trees.cpp
  core/block_pool.cpp core/engine.cpp core/get_counters.cpp core/outlet.cpp core/peers.cpp
  mpi/call.cpp mpi/collectives.cpp mpi/completion.cpp mpi/environment.cpp mpi/point_to_point.cpp
  protocols/eager.cpp protocols/get.cpp protocols/notice.cpp protocols/rendezvous.cpp protocols/short.cpp
  tagged/credits.cpp tagged/mailbox.cpp)
target_include_directories(toroid_msglayer PUBLIC . include)
target_link_libraries(toroid_msglayer PUBLIC toroid_dma)

# All the firmware in one library, whose code every rank shares. It links with no C++ library.
add_library(toroid_firmware SHARED)
set_target_properties(toroid_firmware PROPERTIES OUTPUT_NAME toroid LINKER_LANGUAGE C)
target_include_directories(toroid_firmware INTERFACE include)
target_link_libraries(toroid_firmware PRIVATE toroid_msglayer toroid_dma toroid_firmware_clock toroid_copy_costs)
target_link_options(toroid_firmware PRIVATE ${charged_copies} -Wl,-z,defs -Wl,-Bsymbolic)

# For programs that use the firmware's C++ interfaces.
add_library(toroid_firmware_headers INTERFACE)
target_include_directories(toroid_firmware_headers INTERFACE $<TARGET_PROPERTY:toroid_msglayer,INTERFACE_INCLUDE_DIRECTORIES>)

foreach(header mpi.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
