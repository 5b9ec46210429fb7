# What Python's own packaging cannot supply. Python packages are in requirements.txt.
name: ownsake
channels:
  - conda-forge
dependencies:
  - python=3.14
  - uv=0.12
  - gcc=15
  - mathjax=3.2.2
  - liblzma-devel  # this and zlib, to compile rpy2
  - zlib
  - r-base=4.5  # the packages below are built for it
  - r-boot
  - r-broom
  - r-broom.mixed
  - r-emmeans
  - r-insight
  - r-lme4=2.0
  - r-lmertest
  - r-mgcv
  - r-parameters
  - r-performance
  - r-report
