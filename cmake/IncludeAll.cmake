# Writes FOLDER/all.cpp, which includes every other C++ file in FOLDER.
file(GLOB sources RELATIVE ${FOLDER} ${FOLDER}/*.cpp)
list(TRANSFORM sources REPLACE "(.+)" "#include \"\\1\"\n")
file(WRITE ${FOLDER}/all.cpp ${sources})
