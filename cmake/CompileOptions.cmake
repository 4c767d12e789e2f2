# These reach ulpgate's own folders alone, and come after whatever a parent project has set.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The CPU's kernels are compiled for different instruction sets, and must stay apart. What may be
# united says so itself, with ulpgate_unite.
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_compile_definitions(ULPGATE_SOURCE="ulpgate")

if(PROJECT_IS_TOP_LEVEL AND NOT ULPGATE_SANITIZE)
  # The Python binding is linked from the same objects as the program.
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(optimised $<CONFIG:Release>)
  set(options -Wall -Wextra -Wshadow -Wconversion)
else()
  # In any build type, so that the built-in variants are fair rivals, and so that a reference never
  # calls a parent's copy of an inline function like std::isnan, compiled with its -ffast-math.
  set(optimised 1)
  add_compile_options(-O3 -w)
  add_compile_definitions(NDEBUG)
  set(options -fno-lto)
endif()

list(APPEND options
  # References and kernels say whether they fuse; the compiler may not choose.
  -fno-fast-math -ffp-contract=off
  # Neither changes a value, and both stand in the way of vectorising.
  -fno-math-errno -fno-trapping-math)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Its -Wconversion takes in more than GCC's, and its -fno-fast-math undoes less.
  list(APPEND options -Wno-sign-conversion -fdenormal-fp-math=ieee)
  # It blames us for what the std::stable_sort of libstdc++ 12 calls.
  list(APPEND options -Wno-deprecated-declarations)
elseif(CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies inside std::string that are not there.
  list(APPEND options -Wno-restrict)
endif()

if(ULPGATE_SANITIZE)
  # The `native` and `eigen_cast` variants exist to show what an out-of-range conversion does.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=float-cast-overflow)
  list(APPEND options
    ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    # With its checks, even a span's [] is too large to be inlined otherwise.
    list(APPEND options "SHELL:-mllvm -inline-threshold=500")
  endif()
endif()
if(ULPGATE_FUZZ)
  list(APPEND options -fsanitize=fuzzer-no-link)
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${options}>")
