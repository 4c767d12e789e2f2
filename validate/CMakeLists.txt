ulpgate_find_sources(sources *.cpp gate/*.cpp numbers/*.cpp)
add_library(ulpgate_validate OBJECT ${sources})
ulpgate_expose_folder(ulpgate_validate PUBLIC)
target_link_libraries(ulpgate_validate PUBLIC ulpgate_core Threads::Threads)

ulpgate_find_sources(sources ops/*.cpp)
add_library(ulpgate_operations OBJECT ${sources})
target_link_libraries(ulpgate_operations PUBLIC ulpgate_validate)
