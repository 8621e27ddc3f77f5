# Firmware that is compiled for size. It only sets things up, or its cost is lost beside that of the
# copies and searches that it starts. scripts/sizes shows the result.
set(TOROID_SMALL_SOURCES
  msglayer/collectives/bulk/all_to_all.cpp
  msglayer/collectives/bulk/conveyed.cpp
  msglayer/collectives/bulk/conveyor.cpp
  msglayer/collectives/bulk/forest.cpp
  msglayer/collectives/bulk/pipeline.cpp
  msglayer/collectives/bulk/relay.cpp
  msglayer/collectives/choice/cost_terms.cpp
  msglayer/collectives/choice/footprint.cpp
  msglayer/collectives/choice/selection.cpp
  msglayer/collectives/group.cpp
  msglayer/collectives/schedules/doubling.cpp
  msglayer/collectives/schedules/exchanges.cpp
  msglayer/collectives/schedules/founding.cpp
  msglayer/collectives/schedules/ring.cpp
  msglayer/collectives/team.cpp
  msglayer/core/interrupts.cpp
  msglayer/core/job.cpp
  msglayer/core/peers.cpp
  msglayer/dcmf/collectives/geometry.cpp
  msglayer/dcmf/collectives/global.cpp
  msglayer/dcmf/collectives/groups.cpp
  msglayer/dcmf/enquiries.cpp
  msglayer/dcmf/multisend/many_to_many.cpp
  msglayer/dcmf/multisend/multicast.cpp
  msglayer/dcmf/one_sided.cpp
  msglayer/dcmf/order.cpp
  msglayer/memory/pin_cache.cpp
  msglayer/memory/regions.cpp
  msglayer/protocols/early_messages.cpp
  msglayer/protocols/send.cpp
  msglayer/stack.cpp
  msglayer/tagged/matching/label_index.cpp
  msglayer/tagged/pieces.cpp
  msglayer/tagged/withdrawals.cpp)
list(TRANSFORM TOROID_SMALL_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
