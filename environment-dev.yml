# What ./check and bench/run need on top of environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4.14
  - clang-22=22.1  # Has the compiler headers, such as stddef.h, that clang-tidy needs.
  - clang-tools=22.1
  - gmock=1.17
  - gtest=1.17
  - h5py=3.16
  - jsonschema=4.26
  - mediamtx=1.17
  - mypy=1.20
  - numpy=2.5
  - pillow=12.3
  - pip=26.2
  - pytest=9.1
  - pytest-xdist=3.8
  - python=3.12
  - pytorch=2.10.*=cpu*  # With timm and transformers, the reference for the networks.
  - ruff=0.16
  - scipy=1.18
  - shellcheck=0.11
  - time=1.10
  - timm=1.0
  - transformers=5.17
