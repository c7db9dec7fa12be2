# What it takes to build Sonde without Debian or root. See docs/install.md.
# It lacks libcsv, PEGTL and Random123, which that page says how to add.
name: sonde
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - git
  - ninja
  - nodejs
  - eigen 3.4.*
  - fmt >=9
  - hdf5 >=1.10
  - libboost-devel
  - libgdal-core
  - libhwy
  - libutf8proc
  - nanoflann
  - nlohmann_json
  - nlopt
  - openssl >=3
  - tbb-devel
  - tomlplusplus
  # For `mpirun sonde run`, add openmpi, unless a cluster has its own MPI to build with.
  # For the Python package
  - numpy
  - pip
  - pybind11
  - python >=3.11
  - setuptools
