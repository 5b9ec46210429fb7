# What Python's own packaging cannot supply. Python packages are in requirements.txt.
name: ownsake
channels:
  - conda-forge
dependencies:
  - python=3.12
  - uv=0.12
  - gcc=15
  - mathjax=3.2.2
  - r-base=4.5
  - rpy2=3.6.8
  - r-boot
  - r-broom
  - r-broom.mixed
  - r-emmeans
  - r-insight
  - r-lme4=1.1
  - r-lmertest
  - r-mgcv
  - r-parameters
  - r-performance
  - r-report
