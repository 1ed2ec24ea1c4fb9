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
        os: [ubuntu-latest, windows-latest, macos-latest]
        include:
          # A Linux build runs only on a C library at least as new as its builder's. Qt's wheels
          # need 2.34, and this has 2.35: the oldest above that with Debian's licence files.
          - os: ubuntu-latest
            container: ubuntu:22.04
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Prepare the container
        if: matrix.container
        env:
          DEBIAN_FRONTEND: noninteractive
        # The system's Python is too old, but brings the libraries that the newer one loads.
        # The runner's own Pythons need its newer C library, so setup-python gets an empty folder.
        run: |
          apt-get -qq update
          apt-get -qq install -y --no-install-recommends binutils ca-certificates git lsb-release python3
          mkdir /opt/tools
          printf '%s\n' AGENT_TOOLSDIRECTORY=/opt/tools LANG=C.UTF-8 >>"$GITHUB_ENV"
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: >-
          python -B -c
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
