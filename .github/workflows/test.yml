name: Test

on:
  push:
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        # The oldest that pyproject.toml allows, and the newest released.
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - name: Install the system packages
        if: runner.os == 'Linux'
        run: >-
          sudo "$(which python)" -B -c
          'import sys; sys.path[0] = "packaging"; import start; start.install_system_packages(True)'
      - name: Run the tests
        run: python packaging/start.py test --desktop
