add_library(toroid_report STATIC trace_file.cpp wave_file.cpp)
target_link_libraries(toroid_report PRIVATE toroid_sim toroid_traced_rtl toroid_warnings nlohmann_json::nlohmann_json)
target_compile_options(toroid_report PRIVATE -O1)
