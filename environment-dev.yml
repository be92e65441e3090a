# What ./check and bench/run need on top of environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4.14
  - clang-tools=22
  - gmock=1.17
  - gtest=1.17
  - jsonschema=4.26
  - mypy=1.20
  - numpy=2.5
  - pillow=12.3
  - pytest=9.1
  - python=3.12
  - ruff=0.16
  - shellcheck=0.11
