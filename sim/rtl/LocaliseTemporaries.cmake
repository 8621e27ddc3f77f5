# Verilator 5.006 leaves many temporaries among a module's state, where each node's copies would fill
# the host's cache. This makes those of the model in FOLDER local to  its functions.
# None outlives its process, and `-fno-split` keeps a process in one function.
set(temporary "[A-Za-z0-9_]*(__Vlvbound|__Vconcswap|__Vfunc_|unnamedblk)[A-Za-z0-9_]*")
set(declaration "\n +([CSIQ]Data|VlWide)[^ \n]* ${temporary}")
set(top_of_function "if (false && vlSelf) {}")

file(GLOB constructors ${FOLDER}/*__Slow.cpp)
list(FILTER constructors EXCLUDE REGEX "__(DepSet|Trace|Syms|ConstPool)")
foreach(constructor IN LISTS constructors)
  string(REGEX REPLACE "__Slow.cpp$" "" module ${constructor})
  file(GLOB sources ${module}__DepSet*.cpp)
  file(READ ${module}.h header)
  string(REGEX MATCHALL "${declaration}" locals "${header}")
  string(REPLACE "\n" "" locals "${locals}")
  string(REGEX REPLACE "${declaration};" "" header "${header}")
  file(WRITE ${module}.h "${header}")
  foreach(source IN LISTS sources)
    file(READ ${source} code)
    string(REGEX REPLACE "vlSelf->(${temporary})" "\\1" code "${code}")
    string(REPLACE "${top_of_function}" "${locals};" code "${code}")
    file(WRITE ${source} "${code}")
  endforeach()
endforeach()
