# The host side, and the lists of sources, are also used by the tests, with no nvcc.
add_library(ulpgate_gpu_headers INTERFACE)
ulpgate_expose_folder(ulpgate_gpu_headers INTERFACE)
target_link_libraries(ulpgate_gpu_headers INTERFACE ulpgate_headers ulpgate_impl_common)
target_include_directories(ulpgate_gpu_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

ulpgate_find_sources(sources device/*.cpp)
ulpgate_unite(sources host.cpp)
add_library(ulpgate_gpu_host OBJECT ${sources})
target_link_libraries(ulpgate_gpu_host PUBLIC ulpgate_gpu_headers ulpgate_core ${CMAKE_DL_LIBS})

# nvcc takes seconds over the headers of even an empty file, so each folder is compiled as one, and
# so are the files that use Thrust.
ulpgate_find_sources(thrust_unit */thrust_*.cu)
ulpgate_find_sources(kernel_sources */*.cu)
list(REMOVE_ITEM kernel_sources ${thrust_unit})
ulpgate_unite(thrust_unit thrust.cu)
list(TRANSFORM kernel_sources REPLACE ".*/([^/]+)/[^/]+$" "\\1" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)

# What has no float instruction is the same in both modes, and is compiled once.
set(units_of_each_mode "${CMAKE_CURRENT_SOURCE_DIR}/canary.cu")
foreach(folder ${folders})
  set(unit ${kernel_sources})
  list(FILTER unit INCLUDE REGEX "/${folder}/[^/]+$")
  ulpgate_unite(unit ${folder}.cu)
  if(folder STREQUAL "device")
    set_source_files_properties(${unit} PROPERTIES
      INCLUDE_DIRECTORIES "$<TARGET_PROPERTY:ulpgate_core,INTERFACE_INCLUDE_DIRECTORIES>")
  endif()
  if(folder MATCHES "^(device|key_sort)$")
    list(APPEND units_of_both_modes ${unit})
  else()
    list(APPEND units_of_each_mode ${unit})
  endif()
endforeach()
foreach(name thrust_unit units_of_each_mode units_of_both_modes)
  set(gpu_${name} ${${name}} PARENT_SCOPE)
endforeach()

if(NOT ULPGATE_CUDA)
  return()
endif()

function(add_gpu_build ftz flushes)
  set(build ftz_${ftz})
  set(target ulpgate_gpu_${build})
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PRIVATE ulpgate_gpu_headers)
  target_compile_definitions(${target} PRIVATE
    ULPGATE_FTZ=${ftz} ULPGATE_BUILD=${build} THRUST_CUB_WRAPPED_NAMESPACE=ulpgate_${build})
  # A call of host code from device code is only a warning, where both kinds of caller are possible.
  target_compile_options(${target} PRIVATE
    -ftz=${flushes} --diag-error=20011,20013,20014,20015 --pre-include=impl_gpu/cub_mends.cuh)
  # By default only the PTX is compressed, and the machine code would be half of a bundle.
  target_compile_options(${target} PRIVATE -Xfatbin=-compress-all)
endfunction()

add_gpu_build(off false ${units_of_both_modes} ${thrust_unit} ${units_of_each_mode})
add_gpu_build(on true ${thrust_unit} ${units_of_each_mode})
