add_library(toroid_hil STATIC
  bench.cpp frame_text.cpp junit.cpp link_log.cpp suite.cpp
  jobs/board_job.cpp jobs/model_job.cpp jobs/remote_rank.cpp jobs/switchboard.cpp
  lines/doorman.cpp lines/live_lines.cpp lines/serial_port.cpp
  stand_ins/cable.cpp)
target_link_libraries(toroid_hil
  PUBLIC toroid_sim toroid_link_protocol
  PRIVATE toroid_warnings nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus)
# A link is far slower than this code.
target_compile_options(toroid_hil PRIVATE -O0)

add_executable(toroid-board stand_ins/network_board.cpp)
target_link_libraries(toroid-board PRIVATE toroid_board_rtl toroid_warnings)
