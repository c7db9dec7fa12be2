# shellcheck shell=bash
# The Debian 12 packages that Sonde needs, and a way to install them. The other scripts source this.

build_packages=(
  ccache cmake g++ ninja-build
  libboost-dev libboost-program-options-dev libcsv-dev libeigen3-dev libfmt-dev libgdal-dev
  libhdf5-dev libhwy-dev libnanoflann-dev libnlopt-dev librandom123-dev libssl-dev libtbb-dev
  libtomlplusplus-dev libutf8proc-dev nlohmann-json3-dev tao-pegtl-dev
  pybind11-dev python3-dev python3-numpy
)
# An npm from elsewhere serves as well, and Debian's brings hundreds of packages with it.
if ! command -v npm >/dev/null; then
  build_packages+=(npm)
fi
test_packages=(
  chromium chromium-driver groff-base libbenchmark-dev libgmock-dev libgtest-dev python3-h5netcdf
  python3-h5py python3-pandas python3-scipy python3-selenium python3-setuptools python3-sklearn
  python3-xarray gdal-bin iproute2 libopenmpi-dev openmpi-bin
)
lint_packages=(clang-format-16 clang-tidy-16 git mypy)
fuzz_packages=(clang-16 libclang-rt-16-dev llvm-16)
packing_packages=(dpkg-dev file git man-db python3-venv python3-wheel-whl qemu-user)

# Installs those of its arguments that are missing. Messages go to standard error.
install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian, so nothing is installed. You need the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  if ((${#missing[@]} == 0)); then
    return
  fi
  if ((EUID != 0)); then
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One unreachable source fails the update, though the others may have all that we need.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
