"""A checkout that holds the real scripts, on a machine whose installer and compiler are fakes."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]

# All that the set-up may expect of a machine. `sleep` is for the fakes.
SYSTEM_PROGRAMS = "bash chmod curl flock ln mkdir mv nproc readlink rm sed sha256sum sleep uname"
CHECKOUT_FILES = (
    "run check CMakePresets.json environment.yml environment-dev.yml requirements-dev.txt"
)

# Stands in for micromamba, and for the cmake, ninja, pip and keyreel that come of it.
FAKE_PROGRAM = r"""#!/usr/bin/env bash
name=${0##*/}
echo "${name%%-*} $*" >>"$HOME/calls"
self=$(<"$0")
copy_to() { mkdir -p "${1%/*}" && echo "$self" >"$1" && chmod +x "$1"; }
case $name in
  keyreel) read -r line; printf '%s\n' "$PWD" "$line" "$@"; exit "${KEYREEL_STATUS:-0}" ;;
  cmake) mkdir -p build && : >build/build.ninja && echo configured ;;
  ninja)
    read -r stolen
    if [[ -n $COMPILE_ERROR ]]; then echo "$COMPILE_ERROR" && exit 1; fi
    if [[ -e bin/keyreel ]]; then echo "ninja: no work to do."; else copy_to bin/keyreel; fi ;;
  ctest) exit "${CTEST_STATUS:-0}" ;;
  pip) exit "${PIP_STATUS:-0}" ;;
  *)
    while [[ $1 != --prefix ]]; do shift; done
    [[ ! -e $2 ]] || exit 1
    copy_to "$2/bin/cmake" && sleep "${INSTALL_SECONDS:-0}"
    if [[ -n $KILL_INSTALL ]]; then kill -KILL 0; fi
    copy_to "$2/bin/ninja" && copy_to "$2/bin/ctest" && copy_to "$2/bin/pip" && echo installed ;;
esac
"""


class Machine:
    fake_program = FAKE_PROGRAM

    def __init__(self, home):
        self.home = home
        self.bin = home / "bin"
        self.bin.mkdir()
        for program in SYSTEM_PROGRAMS.split():
            self.install(program)
        self.checkout = home / "checkout"
        shutil.copytree(PROJECT / "scripts", self.checkout / "scripts")
        for name in CHECKOUT_FILES.split():
            shutil.copy(PROJECT / name, self.checkout)

    def install(self, program):
        path = shutil.which(program)
        if not path:
            pytest.skip(f"{program} is not installed")
        (self.bin / program).symlink_to(path)

    def install_fake(self, name):
        (self.bin / name).write_text(FAKE_PROGRAM)
        (self.bin / name).chmod(0o755)

    def move_checkout(self, name):
        self.checkout = self.checkout.rename(self.home / name)

    def run(self, *args, script="run", stdin="", **variables):
        return subprocess.run(
            [self.checkout / script, *args],
            cwd=self.home,
            env={"HOME": os.fspath(self.home), "PATH": os.fspath(self.bin), **variables},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=60,
            start_new_session=True,  # KILL_INSTALL kills this process group.
        )

    def calls(self, program):
        """The arguments of each call of a fake program so far."""
        log = self.home / "calls"
        lines = log.read_text().splitlines() if log.exists() else []
        return [line.split()[1:] for line in lines if line.split()[0] == program]


@pytest.fixture
def bare_machine(tmp_path):
    return Machine(tmp_path)


@pytest.fixture
def machine(bare_machine):
    bare_machine.install_fake("micromamba")
    return bare_machine
