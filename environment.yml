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
  - mpfr
  - nlohmann_json
  - tbb-devel
  # For the reports and comparisons
  - python >=3.11
  - jinja2
  - matplotlib-base
  - pandas
  - scipy
  # For the tests
  - gtest
  - numpy
  - markdown-it-py
  - ml_dtypes
  - mpmath
  - pip
  - setuptools >=77
  - pytest
  - pytest-xdist
