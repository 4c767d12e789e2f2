# The route without root:  conda env create -f environment.yml && conda activate ulpgate
name: ulpgate
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - benchmark
  - cli11
  - eigen
  - fmt
  - libhwy
  - nlohmann_json
  - tbb-devel
  # For the tests
  - gtest
  - mpfr
  - python >=3.11
  - numpy
  - pytest
  - pytest-xdist
