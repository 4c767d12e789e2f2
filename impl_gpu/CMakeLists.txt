# The host side, and the lists of sources, are also used by the tests, with no nvcc.
add_library(ulpgate_gpu_headers INTERFACE)
ulpgate_expose_folder(ulpgate_gpu_headers INTERFACE)
target_link_libraries(ulpgate_gpu_headers INTERFACE ulpgate_headers ulpgate_impl_common)
target_include_directories(ulpgate_gpu_headers SYSTEM INTERFACE ${CUDAToolkit_INCLUDE_DIRS})

ulpgate_find_sources(sources device/*.cpp)
add_library(ulpgate_gpu_host OBJECT ${sources})
target_link_libraries(ulpgate_gpu_host PUBLIC ulpgate_gpu_headers ulpgate_core ${CMAKE_DL_LIBS})

ulpgate_find_sources(kernel_sources *.cu */*.cu)
list(FILTER kernel_sources EXCLUDE REGEX "/device/[^/]*$")
set(ULPGATE_GPU_KERNEL_SOURCES ${kernel_sources} PARENT_SCOPE)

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
  # Relaxed constexpr lets device code call the formulas of impl_common, which know no CUDA.
  target_compile_options(${target} PRIVATE -ftz=${flushes} --expt-relaxed-constexpr)
endfunction()

add_gpu_build(off false ${kernel_sources} device/support.cu)
add_gpu_build(on true ${kernel_sources})
