name: Build the app

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build runs only on a C library at least as new as its builder's.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: >-
          sudo "$(which python)" -B -c
          'import sys; sys.path[0] = "packaging"; import start; start.install_system_packages(True)'
      - name: Build, and run the smoke test
        run: |
          python packaging/start.py build
          python packaging/start.py test tests/shipping/test_frozen.py --frozen
      - uses: actions/upload-artifact@v4
        with:
          name: capreview-${{ matrix.os }}
          path: |
            dist/*.tar.gz
            dist/*.zip
          if-no-files-found: error
