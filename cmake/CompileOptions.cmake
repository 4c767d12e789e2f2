set(options
  -Wall -Wextra -Wshadow -Wconversion
  # References and kernels say whether they fuse; the compiler may not choose.
  -fno-fast-math -ffp-contract=off
  # Neither changes a value, and both stand in the way of vectorising.
  -fno-math-errno -fno-trapping-math)

# GCC 12 sees overlapping copies inside std::string that are not there.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  list(APPEND options -Wno-restrict)
endif()

if(ULPGATE_SANITIZE)
  # The `native` and `eigen_cast` variants exist to show what an out-of-range conversion does.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=float-cast-overflow)
  list(APPEND options
    ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${options}>")
