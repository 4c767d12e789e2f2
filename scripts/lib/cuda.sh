# shellcheck shell=bash
# Finding GPUs and nvcc.

# Prints the architectures of this machine's GPUs, like 80;90, or nothing.
gpu_architectures() {
  local capability found=";"
  while read -r capability; do
    [[ $capability =~ ^([0-9]+)\.([0-9])$ ]] || continue
    capability=${BASH_REMATCH[1]}${BASH_REMATCH[2]}
    [[ $found == *";$capability;"* ]] || found+="$capability;"
  done < <(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null)
  found=${found#;}
  printf '%s' "${found%;}"
}

# Sets `nvcc` and `cuda_major`, or else `why_no_nvcc`, and fails.
find_nvcc() {
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc") || true
  why_no_nvcc="there is no nvcc; install the CUDA Toolkit, 12.4 or later, or set CUDACXX"
  [[ -n $nvcc && $("$nvcc" --version) =~ release\ ([0-9]+)\.([0-9]+) ]] || return 1
  cuda_major=${BASH_REMATCH[1]}
  # shellcheck disable=SC2034 # for the scripts that source this one
  why_no_nvcc="$nvcc is of CUDA $cuda_major.${BASH_REMATCH[2]}, and 12.4 or later is needed"
  ((cuda_major * 100 + BASH_REMATCH[2] >= 1204))
}

# Sets `cuda_options` to CMake's options for a list of architectures. Call find_nvcc first.
use_cuda() {
  # shellcheck disable=SC2034 # for the scripts that source this one
  cuda_options=(-DULPGATE_CUDA=ON "-DCMAKE_CUDA_COMPILER=$nvcc" "-DCMAKE_CUDA_ARCHITECTURES=${1//[, ]/;}")
}
