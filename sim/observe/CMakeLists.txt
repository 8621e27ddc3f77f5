target_sources(toroid_sim PRIVATE
  findings/findings.cpp findings/findings_json.cpp findings/series.cpp
  node/group_observer.cpp node/link_observer.cpp node/node_observer.cpp node/wave_log.cpp
  observatory.cpp rank_observer.cpp)
target_link_libraries(toroid_sim PRIVATE nlohmann_json::nlohmann_json)
# The JSON library is slow to optimise.
set_source_files_properties(findings/findings_json.cpp TARGET_DIRECTORY toroid_sim PROPERTIES COMPILE_OPTIONS -O1)
