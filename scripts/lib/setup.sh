# shellcheck shell=bash
# What scripts/run, scripts/test and .ci/run share: installing what is missing, and building.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# shellcheck source=scripts/lib/cuda.sh
source "$root/scripts/lib/cuda.sh"

build_libraries=(libbenchmark-dev libcli11-dev libeigen3-dev libfmt-dev libhwy-dev libmpfr-dev
  libsleef-dev libtbb-dev nlohmann-json3-dev zlib1g-dev)
test_libraries=(libgtest-dev)
build_packages=(g++ cmake ninja-build git "${build_libraries[@]}")
# shellcheck disable=SC2034 # for the scripts that source this one
test_packages=("${build_packages[@]}" "${test_libraries[@]}" python3-dev python3-venv chromium ccache
  libbenchmark-tools)
apt_locks=(/var/lib/apt/lists/lock /var/cache/apt/archives/lock /var/lib/dpkg/lock-frontend)

# Standard output is left to the results.
say() { printf '%s\n' "$*" >&2; }

# Conda's base environment is active in many shells that were never meant to build anything.
in_conda() { [[ -n ${CONDA_PREFIX:-} && -x $CONDA_PREFIX/bin/cmake ]]; }

find_conda() {
  command -v micromamba || command -v mamba || command -v conda ||
    { say "This needs micromamba, mamba or conda on the PATH." && exit 2; }
}

explain_by_hand() {
  say "
Install these Debian packages, or your system's equivalents:

    apt-get install $*

or, without root, build in a conda environment:

    conda env create -f $root/environment.yml && conda activate ulpgate
"
}

is_installed() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

is_apt_busy() {
  local inode
  for inode in $(stat --format %i "${apt_locks[@]}" 2>/dev/null); do
    if grep --quiet ":$inode " /proc/locks; then return; fi
  done
  false
}

# A new machine is often still updating itself. apt can wait by itself for only one of its locks.
wait_for_apt() {
  local deadline=$((SECONDS + 600))
  if is_apt_busy; then say "Waiting for another program to finish with apt"; fi
  while is_apt_busy && ((SECONDS < deadline)); do sleep 1; done
}

# On a system without Debian's packages this does nothing, and configuring finds what is missing.
install_packages() {
  wanted_packages=("$@")
  if in_conda || ! command -v dpkg-query >/dev/null; then return; fi
  local package missing=()
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]} == 0)); then return; fi

  say "Installing with apt: ${missing[*]}"
  [[ $(id -u) == 0 ]] || apt=(sudo "${apt[@]}")
  wait_for_apt
  # One unreachable source fails the update, though the packages may still be had.
  "${apt[@]}" update >&2 || true
  wait_for_apt
  if ! "${apt[@]}" install --yes --no-install-recommends "${missing[@]}" >&2; then
    say "They could not be installed."
    explain_by_hand "${missing[@]}"
    exit 2
  fi
}

# configure PRESET [CMAKE OPTION...], which is quiet unless it fails.
configure() {
  local log launcher
  launcher=$(command -v ccache) || true
  log=$(cmake -S "$root" -DCMAKE_{CXX,CUDA}_COMPILER_LAUNCHER="$launcher" --preset "$@" 2>&1) ||
    { say "$log" && false; }
}

# build PRESET FOLDER [CMAKE OPTION...]
build() {
  local preset=$1 folder=$2
  shift 2
  if ! configure "$preset" "$@"; then
    explain_by_hand "${wanted_packages[@]}"
    exit 2
  fi
  # Ninja's own default is more jobs than cores, which only costs memory.
  # With these, ccache serves a checkout in any folder, and does not preprocess what it lacks.
  CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 \
    cmake --build "$folder" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2 || exit 2
}

# Sets `python` to an interpreter that has the tools in pyproject.toml, and puts their commands in
# build/bin. The argument lists its extras. Every step is checked, since a caller that tests
# the status turns `set -e` off.
set_up_python() {
  local venv=$root/build/venv extras=$1
  local extra stamps=()
  for extra in plain ${extras//,/ }; do stamps+=("$venv/installed-$extra"); done
  python=$venv/bin/python
  if in_conda; then
    python=$(command -v python3) || return
  elif ! diff --from-file "$root/pyproject.toml" "${stamps[@]}" &>/dev/null; then
    say "Installing the Python tools into build/venv"
    python3 -m venv "$venv" >&2 || return
    "$python" -m pip install --quiet --disable-pip-version-check \
      --config-settings wheel.cmake=false --editable "$root${extras:+[$extras]}" >&2 || return
    tee "${stamps[@]}" <"$root/pyproject.toml" >/dev/null || return
  fi
  add_launcher compare && add_launcher report && add_launcher audit
}

# Not a link into the venv, since in conda the package is not installed.
add_launcher() {
  local launcher=$root/build/bin/ulpgate-$1
  mkdir -p "$root/build/bin" &&
    printf '#!/usr/bin/env bash\nULPGATE=%q PYTHONPATH=%q exec %q -P -c %q "$@"\n' \
      "$root/build/bin/ulpgate" "$root/python" "$python" \
      "from ulpgate.$1.cli import main; raise SystemExit(main())" >"$launcher.$$" &&
    chmod +x "$launcher.$$" &&
    mv -f "$launcher.$$" "$launcher"
}

# What the analysis commands need and no more. The subshell keeps a failure from ending the caller.
set_up_analysis() { (install_packages python3-venv && set_up_python ''); }

# build_binding PRESET, once that is built and `python` has nanobind.
build_binding() { build "$1" "$root/build" "-DULPGATE_PYTHON=$python"; }
