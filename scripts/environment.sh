# The conda-forge environment, .env in the checkout. Part of setup.sh.

: "${root:?must name the checkout}"
micromamba_version=2.9.0-0

# download_micromamba FILE: FILE appears only once it has its pinned checksum.
download_micromamba() {
  local file=$1 asset url expected actual
  case $(uname -sm) in
    "Linux x86_64") asset=micromamba-linux-64 ;;
    "Linux aarch64") asset=micromamba-linux-aarch64 ;;
    *) die "only Linux on x86-64 and aarch64 is supported, not $(uname -sm)" ;;
  esac
  url=${KEYREEL_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
  url+=/$micromamba_version/$asset

  log "downloading $url"
  if command -v curl >/dev/null; then
    curl --fail --silent --show-error --location --output "$file.part" "$url"
  else
    wget --no-verbose --output-document "$file.part" "$url"
  fi || die "could not download micromamba with curl or wget; install micromamba, mamba or conda"

  expected=$(sed -n "s/  $asset\$//p" scripts/micromamba.sha256)
  actual=$(sha256sum <"$file.part")
  if [[ ${actual%% *} != "$expected" ]]; then
    rm "$file.part"
    die "wrong checksum for $url: expected $expected, got ${actual%% *}"
  fi
  chmod +x "$file.part"
  mv "$file.part" "$file"
}

# Sets $installer to micromamba, mamba or conda. Where these are shell functions rather than on
# PATH, MAMBA_EXE and CONDA_EXE name the programs.
find_installer() {
  for installer in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    if command -v "$installer" >/dev/null; then return; fi
  done
  installer=.cache/micromamba-$micromamba_version
  [[ -x $installer ]] || download_micromamba "$installer"
}

# Packages write their folder unquoted into scripts, compiler specs and pkg-config files.
suits_packages() {
  local LC_ALL=C
  [[ $1 =~ ^/[A-Za-z0-9_./@+-]{1,200}$ ]]
}

# Sets $prefix to the folder to install in: .env, or else one in the user's cache.
choose_prefix() {
  local checkout_id
  prefix=$root/.env
  if suits_packages "$prefix"; then return; fi
  checkout_id=$(sha256sum <<<"$root")
  prefix=${XDG_CACHE_HOME:-$HOME/.cache}/keyreel/env-${checkout_id:0:16}
  suits_packages "$prefix" ||
    die "packages work in neither '$root' nor '${prefix%/*}';" \
      "set XDG_CACHE_HOME to a folder without spaces or special characters"
}

# update_environment FILE...: makes .env hold the packages that the environment files name.
update_environment() {
  local listed packages wanted installer prefix
  listed=$(sed -n '/^dependencies:/,/^[a-z]/ s/^ *- *\([^#]*[^#[:space:]]\).*/\1/p' "$@")
  wanted="$root $listed" # An environment does not survive a move of the checkout.
  if stamp_matches .env/.installed "$wanted"; then return; fi

  [[ ! -f .env ]] || die "the file $root/.env is in the way of the environment"
  choose_prefix
  find_installer
  log "installing the packages of $* in $prefix"
  # Installed headers carry their package's date, so ninja would not see them change: build anew.
  rm -f .env/.installed
  rm -rf .env "$prefix" build
  mkdir -p "${prefix%/*}"
  mapfile -t packages <<<"$listed"
  "$installer" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "${packages[@]}" || die "could not install the packages; run again to retry"
  [[ -d .env ]] || ln -s "$prefix" .env
  printf '%s' "$wanted" >.env/.installed
}

# update_python_packages FILE: adds a requirements file's packages to the environment in use.
update_python_packages() {
  if stamp_matches .env/.python-packages "$(<"$1")"; then return; fi
  log "installing the packages of $1"
  rm -f .env/.python-packages
  pip install --quiet --root-user-action ignore --requirement "$1" ||
    die "could not install the packages; run again to retry"
  printf '%s' "$(<"$1")" >.env/.python-packages
}

# Puts the environment's programs first, and drops settings meant for other compilers or Pythons.
use_environment() {
  CONDA_PREFIX=$(readlink -f "$root/.env")
  export CONDA_PREFIX PATH=$CONDA_PREFIX/bin:$PATH PYTHONNOUSERSITE=1
  unset CPPFLAGS CXXFLAGS LDFLAGS CPATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH
  unset CMAKE_PREFIX_PATH PKG_CONFIG_PATH PKG_CONFIG_LIBDIR PREFIX PYTHONHOME PYTHONPATH
}
