# The second front end: Python's, over the same plan, gate and writers as the program's.
set(Python_EXECUTABLE "${ULPGATE_PYTHON}")
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
nanobind_build_library(nanobind-static)
# It is not ours to warn of.
target_compile_options(nanobind-static PRIVATE -w)
set_target_properties(nanobind-static PROPERTIES SYSTEM ON EXPORT_COMPILE_COMMANDS OFF)

ulpgate_find_sources(sources *.cpp)
ulpgate_unite(sources binding.cpp)
add_library(ulpgate_binding OBJECT ${sources})
ulpgate_expose_folder(ulpgate_binding PRIVATE)
target_link_libraries(ulpgate_binding PUBLIC nanobind-static PRIVATE ulpgate_bench)
target_compile_options(ulpgate_binding PRIVATE -O1)

# FOLDER/lib/_native*.so, which shares only the symbols in the file `exports` with the frameworks
# beside it. The other arguments are what it is linked from.
function(ulpgate_add_binding target folder exports)
  add_library(${target} MODULE)
  target_link_libraries(${target} PRIVATE ulpgate_binding ${ARGN})
  target_link_options(${target} PRIVATE
    LINKER:--build-id "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/${exports}")
  get_property(suffix GLOBAL PROPERTY ULPGATE_BINDING_SUFFIX)
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME _native SUFFIX "${suffix}" LIBRARY_OUTPUT_DIRECTORY "${folder}/lib")
endfunction()

set_property(GLOBAL PROPERTY ULPGATE_BINDING_SUFFIX ".${Python_SOABI}.so")
ulpgate_add_binding(ulpgate_native "${PROJECT_BINARY_DIR}" exports.map ${parts} ${libraries})
