# What scikit-build-core puts in the wheel: the program, the binding, and every library that they
# need but for the driver and the C and C++ runtimes.
set_target_properties(ulpgate ulpgate_native PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
# An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
target_link_options(ulpgate PRIVATE "LINKER:--disable-new-dtags")
target_link_options(ulpgate_native PRIVATE "LINKER:--disable-new-dtags")
install(TARGETS ulpgate ulpgate_native
  RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES ${system_libraries}
  RUNTIME DESTINATION ulpgate/_built/bin
  LIBRARY DESTINATION ulpgate/_built/lib)
