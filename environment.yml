# What building and running keyreel needs. environment-dev.yml adds what checking it needs.
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Building
  - cmake=4.4
  - gxx=15
  - ninja=1.13
  - pkg-config=0.29

  # Libraries
  - cairo=1.18
  - cli11=2.7
  - eigen=5.0
  - ffmpeg=8.1.*=gpl*
  - fmt=12.1
  - freetype=2.14
  - hdf5=1.14.*=nompi*
  - indicators=2.3
  - libcurl=8.23
  - libhwy=1.4
  - libjpeg-turbo=3.2
  - libmatio=1.5
  - libopencv=4.13.*=headless*
  - libpng=1.6
  - libtorch=2.10.*=cpu*
  - libwebp-base=1.6
  - libxgboost=3.4.*=cpu*
  - nlohmann_json=3.12
  - pango=1.58
  - pugixml=1.15
  - x265=3.5
  - xxhash=0.8
  - yaml-cpp=0.8

  # Named by the pkg-config files of cairo, pango and libpng
  - expat=2.8
  - glib=2.90
  - xorg-xorgproto=2025.1
  - zlib=1.3
