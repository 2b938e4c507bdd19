# shellcheck shell=bash
# What the scripts share: installing packages and building. Sourcing it moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Prints the lines of the named sections of packages.txt.
packages_of() {
  local section
  for section; do
    awk -v heading="[$section]" '/^\[/ { inside = $0 == heading; next } inside && /^[a-z]/' scripts/packages.txt
  done
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs what is missing of the named sections, or lists them on a system without apt.
install_packages() {
  local packages plan
  mapfile -t packages < <(packages_of "$@")
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Please see that it has the equivalents of these Debian packages:" >&2
    printf '  %s\n' "${packages[@]}" >&2
    return
  fi
  local satisfy=(apt-get satisfy --no-install-recommends --no-remove --yes --quiet "${packages[@]}")
  if plan=$("${satisfy[@]}" --simulate 2>/dev/null) && ! grep -q '^Inst ' <<<"$plan"; then
    return
  fi
  echo "Installing the missing packages of scripts/packages.txt" >&2
  as_root apt-get update --quiet
  as_root env DEBIAN_FRONTEND=noninteractive "${satisfy[@]}"
}

install_node_modules() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --no-audit --no-fund
}

# Prints the build folder of a CMake preset.
folder_of() {
  if [[ $1 == release ]]; then echo build; else echo "build-$1"; fi
}

# build PRESET [TARGET...]
build() {
  local folder
  folder=$(folder_of "$1")
  [[ -f $folder/build.ninja ]] || cmake --preset "$1"
  ninja -C "$folder" -j "$(nproc)" "${@:2}"
}

# run_tests PRESET [CTEST-OPTION...]
run_tests() {
  ctest --test-dir "$(folder_of "$1")" --parallel "$(nproc)" --output-on-failure --no-tests=error "${@:2}"
}
