# The component that scripts/gpu-bundle installs: the program, and every library that it needs but
# for the driver and the C and C++ runtimes. A copy of this system's libstdc++ would need a newer
# glibc than the program does. An RPATH, unlike a RUNPATH, also serves the libraries' own needs.
set_target_properties(ulpgate PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
target_link_options(ulpgate PRIVATE "LINKER:--disable-new-dtags")
install(TARGETS ulpgate
  RUNTIME_DEPENDENCIES PRE_EXCLUDE_REGEXES ${system_libraries}
  RUNTIME DESTINATION bin COMPONENT bundle EXCLUDE_FROM_ALL
  LIBRARY DESTINATION lib COMPONENT bundle EXCLUDE_FROM_ALL)
install(PROGRAMS scripts/lib/run-gpu DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)
