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
  - sleef
  - tbb-devel
  - zlib
  # For the Python package
  - python >=3.11
  - cloudpickle
  - jinja2
  - matplotlib-base
  - ml_dtypes
  - numpy
  - pandas
  - scipy
  - threadpoolctl
  # For the tests
  - gtest
  - markdown-it-py
  - mpmath
  - pip
  - pytest
  - pytest-xdist
  - pip:
      - auditwheel
      - changeforest >=1.2  # For the Python package
      - nanobind >=2.10
      - patchelf
