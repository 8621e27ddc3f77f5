# Writes OUTPUT, which makes each MPI call that SOURCE defines weak and gives it its PMPI_ name too.
# A profiler can then replace a call, and a program without one pays nothing.
file(READ ${SOURCE} text)
string(REGEX MATCHALL "\n[A-Za-z_]+ MPI_[A-Za-z0-9_]+\\(" calls "${text}")
list(TRANSFORM calls REPLACE ".* (MPI_.*)\\(" "\\1")
# GCC makes a definition weak only if it was declared so in the same namespace.
set(header "#include <mpi.h>\nnamespace toroid::mpi {\nextern \"C\" {\n")
foreach(call ${calls})
  string(APPEND header "[[gnu::weak]] decltype(::${call}) ${call};\n[[gnu::alias(\"${call}\")]] decltype(::${call}) P${call};\n")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${header}}\n}\n")
