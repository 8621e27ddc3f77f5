# Firmware that is compiled for size. It only sets things up, or its cost is lost beside that of the
# copies and searches that it starts. scripts/sizes shows the result.
set(TOROID_SMALL_SOURCES
  msglayer/stack.cpp
  msglayer/collectives/group.cpp
  msglayer/core/interrupts.cpp
  msglayer/dcmf/enquiries.cpp
  msglayer/dcmf/many_to_many.cpp
  msglayer/protocols/early_messages.cpp
  msglayer/protocols/send.cpp
  msglayer/tagged/pipeline.cpp
  msglayer/tagged/withdrawals.cpp)
list(TRANSFORM TOROID_SMALL_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
