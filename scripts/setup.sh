# The set-up behind ./run, ./check and bench/run, which set $root and source this file.
#
# Each step writes a stamp when it has finished, holding all that the step depends on. A step is
# redone when its stamp is missing (it never ran, or was interrupted) or differs.

set -euo pipefail
: "${root:?must name the checkout}"
# shellcheck source=scripts/environment.sh
source "$root/scripts/environment.sh"

log() { printf 'keyreel: %s\n' "$*" >&2; }

die() {
  log "$@"
  exit 1
}

# stamp_matches FILE TEXT
stamp_matches() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# build PRESET FOLDER [TARGET...]
build() {
  local preset=$1 folder=$2 settings
  shift 2
  settings="$preset $(<CMakePresets.json) $(<scripts/toolchain.cmake)"
  if ! stamp_matches "$folder/.configured" "$settings" || [[ ! -f $folder/build.ninja ]]; then
    rm -f "$folder/.configured"
    cmake --preset "$preset" --fresh --log-level=warning
    printf '%s' "$settings" >"$folder/.configured"
  fi
  cd "$folder"
  ninja "$@" | sed -u -e '/^ninja: no work to do/d' -e '/Re-checking globbed directories/d'
}

# prepare PRESET [TARGET...]
#
# Brings the environment and a preset's build up to date. Writes to stderr only, and leaves the
# caller's stdin, folder and variables alone. Concurrent calls take turns.
prepare() (
  preset=$1
  shift
  cd "$root"
  [[ -d .cache ]] || mkdir -p .cache
  exec </dev/null >&2 9>>.cache/setup.lock
  if ! flock --wait 2 9; then
    log "waiting for another set-up of this checkout"
    flock 9
  fi

  # "release" and "check" share build/. A checkout that has been checked stays with "check", or
  # alternating ./run and ./check would compile everything each time.
  if [[ $preset == release && -f .env/.for-checking ]]; then preset=check; fi

  if [[ $preset == release ]]; then
    update_environment environment.yml
  else
    update_environment environment.yml environment-dev.yml
    : >.env/.for-checking
  fi
  use_environment
  [[ $preset == release ]] || update_python_packages requirements-dev.txt

  if [[ $preset == sanitize ]]; then
    build "$preset" build/sanitize "$@"
  else
    build "$preset" build "$@"
  fi
)
