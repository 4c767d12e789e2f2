# Gathers the layers into one archive, and defines ulpgate::main, which is all that users link.

# `parts` are the objects but for main, in link order, and `libraries` are what they need.
set(parts
  ulpgate_impl_cpu ulpgate_cpu_device ulpgate_operations ulpgate_bench ulpgate_validate ulpgate_core)
set(libraries
  benchmark::benchmark fmt::fmt hwy::hwy_contrib hwy::hwy MPFR::MPFR TBB::tbb Threads::Threads
  ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(ULPGATE_CUDA)
  list(APPEND parts ulpgate_gpu_host ulpgate_gpu_ftz_off ulpgate_gpu_ftz_on)
  list(APPEND libraries CUDA::cudart_static)
endif()
get_property(eigen_parts GLOBAL PROPERTY ULPGATE_EIGEN_PARTS)
list(APPEND parts ${eigen_parts})

add_library(ulpgate_archive STATIC)
foreach(part ulpgate_entry ${parts})
  target_sources(ulpgate_archive PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
target_link_libraries(ulpgate_archive PRIVATE ${libraries})
set_target_properties(ulpgate_archive PROPERTIES OUTPUT_NAME ulpgate LINKER_LANGUAGE CXX)

# Kernels, devices and operations register themselves and nothing names them, so the linker would
# drop them from an ordinary archive.
add_library(ulpgate_main INTERFACE)
add_library(ulpgate::main ALIAS ulpgate_main)
target_link_libraries(ulpgate_main INTERFACE
  ulpgate_headers "$<LINK_LIBRARY:WHOLE_ARCHIVE,$<TARGET_NAME:ulpgate_archive>>")
# By this, --resume knows a program that has been rebuilt.
target_link_options(ulpgate_main INTERFACE "$<HOST_LINK:LINKER:--build-id>")
set_target_properties(ulpgate_main PROPERTIES
  ULPGATE_HAS_CUDA ${ULPGATE_CUDA} EXPORT_PROPERTIES ULPGATE_HAS_CUDA)
