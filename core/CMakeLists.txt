ulpgate_find_sources(sources *.cpp)
add_library(ulpgate_core OBJECT ${sources})
ulpgate_expose_folder(ulpgate_core PUBLIC)
target_link_libraries(ulpgate_core PUBLIC ulpgate_headers fmt::fmt)
