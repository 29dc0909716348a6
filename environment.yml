# What building C-SIM needs, from conda-forge; see docs/installing.md.
name: csim
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The generator and the runtime must be of one version.
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - cli11
  - cmake>=4.4
  - fmt
  - gxx>=16
  - libboost-devel
  - ninja
  - nlohmann_json
  # For Chart.js, which conda-forge lacks.
  - nodejs>=26
