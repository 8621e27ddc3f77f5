# Writes OUTPUT, which makes each MPI call that SOURCE defines weak and gives it its PMPI_ name too.
# A profiler can then replace a call, and a program without one pays nothing.
file(READ ${SOURCE} text)
string(REGEX MATCHALL "\n[A-Za-z_]+ MPI_[A-Za-z0-9_]+\\(" calls "${text}")
list(TRANSFORM calls REPLACE ".* (MPI_.*)\\(" "\\1")
set(header "#include <mpi.h>\n")
foreach(call ${calls})
  string(APPEND header "#pragma weak ${call}\nextern \"C\" [[gnu::alias(\"${call}\")]] decltype(${call}) P${call};\n")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "${header}")
