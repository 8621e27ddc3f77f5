toroid_add_firmware(toroid_msglayer
  stack.cpp
  collectives/exchanges.cpp collectives/executor.cpp collectives/reduction.cpp collectives/trees.cpp
  core/engine.cpp core/get_counters.cpp core/outlet.cpp core/peers.cpp
  dcmf/enquiries.cpp dcmf/global_collectives.cpp dcmf/many_to_many.cpp dcmf/messager.cpp
  dcmf/multicast.cpp dcmf/one_sided.cpp dcmf/order.cpp dcmf/receive.cpp dcmf/send.cpp
  memory/block_pool.cpp memory/pin_cache.cpp memory/regions.cpp
  mpi/call.cpp mpi/collectives.cpp mpi/completion.cpp mpi/environment.cpp mpi/point_to_point.cpp
  protocols/eager.cpp protocols/early_messages.cpp protocols/get.cpp protocols/notice.cpp
  protocols/put.cpp protocols/rendezvous.cpp protocols/send.cpp protocols/short.cpp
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

foreach(header mpi.h dcmf.h dcmf_globalcollectives.h dcmf_multisend.h)
  configure_file(include/${header} ${PROJECT_BINARY_DIR}/include/${header} COPYONLY)
endforeach()
