# The page is part of the command. Its scripts become one, in this order.
set(scripts basics.js plot.js clock.js torus.js links.js ranks.js main.js)
set(script "")
foreach(name ${scripts})
  file(READ page/${name} text)
  string(APPEND script "${text}\n")
endforeach()
file(READ page/page.css style)
file(READ page/page.html page)
string(REPLACE "{{style}}" "${style}" page "${page}")
string(REPLACE "{{script}}" "${script}" page "${page}")
file(CONFIGURE OUTPUT page.js CONTENT "@script@" @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"page(@page@)page\"" @ONLY)
list(TRANSFORM scripts PREPEND page/)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${scripts} page/page.css page/page.html)

add_library(toroid_report STATIC
  chart.cpp page.cpp page/blank_page.cpp subject.cpp tables.cpp verdict.cpp
  files/stats_file.cpp files/trace_file.cpp files/wave_file.cpp)
target_include_directories(toroid_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(toroid_report PRIVATE toroid_sim toroid_traced_rtl toroid_warnings nlohmann_json::nlohmann_json)
# The JSON library is slow to optimise.
target_compile_options(toroid_report PRIVATE -Og)
