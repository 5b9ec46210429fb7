# The peers' own environment. Python packages are in requirements.txt.
name: ownsake-peers
channels:
  - conda-forge
dependencies:
  - python=3.14
  - uv=0.12
  - cmdstan=2.39.0
  - gxx=14
  - tbb-devel
