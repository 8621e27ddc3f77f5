target_sources(toroid_sim PRIVATE
  findings.cpp findings_json.cpp group_observer.cpp link_observer.cpp node_observer.cpp observatory.cpp
  rank_observer.cpp series.cpp wave_log.cpp)
target_link_libraries(toroid_sim PRIVATE nlohmann_json::nlohmann_json)
# The JSON library is slow to optimise.
set_source_files_properties(findings_json.cpp TARGET_DIRECTORY toroid_sim PROPERTIES COMPILE_OPTIONS -O1)
