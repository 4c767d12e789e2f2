# Fails a pull request that makes one of your kernels slower or wrong. Copy this file to
# .github/workflows/ in your repository, and set the three values under `env`.
name: Compare kernels with the base

on: pull_request

env:
  # Anything that pip can install: your clone of ulpgate at a fixed commit, or a wheel's address.
  ULPGATE_PACKAGE: git+https://github.com/OWNER/ulpgate@COMMIT
  # A Python script that calls ulpgate.run, or a program that is linked with ulpgate::main.
  BENCHMARK: bench.py
  # Run in a copy of each revision. A plain Python script needs none. For C++, with ulpgate as a
  # subproject: cmake -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && cmake --build build
  BUILD_COMMAND: ''

# The report goes to the job's summary, not to a comment, so pull requests from forks work.
permissions:
  contents: read

concurrency:
  group: compare-kernels-${{ github.ref }}
  cancel-in-progress: true

jobs:
  compare:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      # Before the checkout, which without git would be an archive with no history.
      - name: Install the system's packages
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates cmake g++ git ninja-build \
            python3-dev python3-venv libbenchmark-dev libcli11-dev libeigen3-dev libfmt-dev \
            libhwy-dev libmpfr-dev libtbb-dev nlohmann-json3-dev zlib1g-dev
          git config --global --add safe.directory '*'

      # HEAD is the pull request merged into its base, and HEAD^1 is that base.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          submodules: recursive
          persist-credentials: false

      # Add what your benchmark imports, such as torch.
      - name: Install ulpgate
        run: |
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$ULPGATE_PACKAGE"
          echo "$RUNNER_TEMP/venv/bin" >>"$GITHUB_PATH"

      # The checkout has only the head's commit of each submodule.
      - name: Fetch the base's submodules
        run: |
          git checkout --quiet HEAD^1
          git submodule update --init --recursive
          git checkout --quiet -
          git submodule update --recursive

      # A C++ program has ulpgate's own variants too. To leave them out, add: -- --variant YOURS
      - name: Compare
        run: |
          ulpgate-compare --git HEAD^1 HEAD --program "$BENCHMARK" --build "$BUILD_COMMAND" \
            --max-time 600 --out-dir comparison

      - name: Write the summary
        if: always() && hashFiles('comparison/report.md') != ''
        run: |
          cat comparison/report.md >>"$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: comparison
          path: comparison
          if-no-files-found: ignore
