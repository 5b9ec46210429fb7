name: Wheels

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: python -m pip install "cibuildwheel>=4,<5"
      - run: python -m cibuildwheel --output-dir dist
        env:
          CIBW_BUILD: cp313-* cp314-*
          CIBW_SKIP: "*-musllinux_*"
          CIBW_ARCHS: native
          CIBW_TEST_COMMAND: >-
            ownsake simulate bennett2016 --participants 4 --seed 1 --out trials.csv &&
            ownsake fit bennett2016 trials.csv --out fit &&
            ownsake simulate jiwa2021 --participants 4 --seed 1 --out bids.csv &&
            ownsake fit jiwa2021 bids.csv --model no-agency --out sampled
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error
