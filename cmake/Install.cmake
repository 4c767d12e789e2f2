# What `cmake --install` and CPack give: the program, the archive, the headers and the CMake package.
include(CMakePackageConfigHelpers)
set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/ulpgate")

foreach(name main headers archive)
  set_target_properties(ulpgate_${name} PROPERTIES EXPORT_NAME ${name})
endforeach()
# So that it finds libraries outside the system's folders, such as conda's.
set_target_properties(ulpgate PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ulpgate)
install(TARGETS ulpgate_main ulpgate_headers ulpgate_archive EXPORT ulpgateTargets)
install(DIRECTORY include/ulpgate TYPE INCLUDE)
install(EXPORT ulpgateTargets NAMESPACE ulpgate:: DESTINATION "${package_folder}")
install(FILES LICENSE TYPE DOC)

configure_file(cmake/ulpgateConfig.cmake.in ulpgateConfig.cmake @ONLY)
# What is installed keeps working in every later release.
write_basic_package_version_file(ulpgateConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(
  FILES "${PROJECT_BINARY_DIR}/ulpgateConfig.cmake" "${PROJECT_BINARY_DIR}/ulpgateConfigVersion.cmake"
        cmake/FindMPFR.cmake cmake/UserKernels.cmake cmake/WriteCommit.cmake
  DESTINATION "${package_folder}")

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "ulpgate-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
