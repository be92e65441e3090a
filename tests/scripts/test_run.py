import signal
from concurrent.futures import ThreadPoolExecutor

import pytest


def test_the_program_gets_the_callers_folder_input_and_arguments(machine):
    result = machine.run("a b.mp4", "", "*", stdin="typed\n", KEYREEL_STATUS="3")
    assert result.stdout.splitlines() == [str(machine.home), "typed", "a b.mp4", "", "*"]
    assert "installed" in result.stderr
    assert result.returncode == 3


def test_a_second_run_is_silent_and_sets_up_nothing(machine):
    machine.run()
    result = machine.run()
    assert (result.returncode, result.stderr) == (0, "")
    assert len(machine.calls("micromamba")) == len(machine.calls("cmake")) == 1


def test_runs_through_a_symlink(machine):
    (machine.bin / "reel").symlink_to("../checkout/run")
    assert machine.run(script=machine.bin / "reel").returncode == 0
    assert (machine.checkout / "build/bin/keyreel").exists()


def test_installs_only_what_running_needs(machine):
    machine.run()
    [arguments] = machine.calls("micromamba")
    packages = {argument.split("=")[0] for argument in arguments if "=" in argument}
    assert {"ffmpeg", "gxx"} <= packages
    assert not {"gtest", "clang-tools", "pytest"} & packages
    assert machine.calls("cmake")[0][:2] == ["--preset", "release"]


@pytest.mark.parametrize("installer", ["mamba", "conda"])
def test_uses_the_installer_that_is_there(bare_machine, installer):
    bare_machine.install_fake(installer)
    assert bare_machine.run().returncode == 0
    assert len(bare_machine.calls(installer)) == 1


def test_follows_the_packages_of_the_environment_file_but_not_its_comments(machine):
    file = machine.checkout / "environment.yml"
    machine.run()
    file.write_text(file.read_text() + "  # A remark\n")
    machine.run()
    assert len(machine.calls("micromamba")) == 1

    file.write_text(file.read_text() + "  - eigen=5  # A reason\r\n")
    assert machine.run().returncode == 0
    assert machine.calls("micromamba")[1][-1] == "eigen=5"
    assert len(machine.calls("cmake")) == 2


def test_recovers_from_a_killed_install(machine):
    assert machine.run(KILL_INSTALL="1").returncode == -signal.SIGKILL
    assert (machine.checkout / ".env").exists()
    assert machine.run().returncode == 0


def test_concurrent_runs_set_up_once(machine):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: machine.run(INSTALL_SECONDS="0.5"), range(3)))
    assert [result.returncode for result in results] == [0, 0, 0]
    assert len(machine.calls("micromamba")) == 1


def test_a_failed_build_does_not_run_the_old_program(machine):
    machine.run()
    result = machine.run(COMPILE_ERROR="expected ';'")
    assert result.returncode == 1
    assert "expected ';'" in result.stderr
    assert len(machine.calls("keyreel")) == 1


def test_a_moved_checkout_is_set_up_again(machine):
    machine.run()
    machine.move_checkout("elsewhere")
    assert machine.run().returncode == 0
    assert str(machine.checkout / ".env") in machine.calls("micromamba")[1]


@pytest.mark.parametrize("name", ["my videos", "视频", "a:b"])
def test_packages_stay_out_of_a_path_that_would_break_them(machine, name):
    machine.move_checkout(name)
    assert machine.run().returncode == 0
    assert (machine.checkout / ".env").resolve().parent == machine.home / ".cache/keyreel"
    assert machine.run().stderr == ""


def test_names_the_remedy_when_no_folder_suits_the_packages(machine):
    machine.move_checkout("my videos")
    result = machine.run(XDG_CACHE_HOME=str(machine.home / "my cache"))
    assert result.returncode == 1
    assert "set XDG_CACHE_HOME" in result.stderr


def test_keeps_a_file_that_is_called_like_the_environment(machine):
    (machine.checkout / ".env").write_text("SETTING=1")
    assert "in the way" in machine.run().stderr
    assert (machine.checkout / ".env").read_text() == "SETTING=1"


def test_run_and_check_alternate_without_setting_up_again(machine):
    for _ in range(3):
        assert machine.run().returncode == 0
        assert machine.run("unit", script="check").returncode == 0
    assert [arguments[1] for arguments in machine.calls("cmake")] == ["release", "check"]
    assert len(machine.calls("micromamba")) == 2


def test_only_check_installs_python_packages_and_again_after_a_failure_or_a_change(machine):
    machine.run()
    assert machine.calls("pip") == []
    assert machine.run("unit", script="check", PIP_STATUS="1").returncode == 1
    for _ in range(2):
        assert machine.run("unit", script="check").returncode == 0
    assert len(machine.calls("pip")) == 2

    file = machine.checkout / "requirements-dev.txt"
    file.write_text(file.read_text() + "six==1.16.0\n")
    machine.run("unit", script="check")
    assert len(machine.calls("pip")) == 3


def test_check_fails_with_a_failing_test_or_an_unknown_part(machine):
    assert machine.run(script="check", CTEST_STATUS="8").returncode == 8
    assert machine.run("units", script="check").returncode == 2
