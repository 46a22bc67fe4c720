import os
import pickle
import signal
import subprocess
import sys
from multiprocessing import get_context

import pytest

from llm_residue import load_settings
from llm_residue.commands import workers
from llm_residue.commands.cli import main

forks = pytest.mark.skipif(sys.platform != "linux", reason="the workers must inherit a patch")


@pytest.fixture
def many_files(project):
    files = {f"docs/{n:02}.md": f"Page {n}. [cite: {n}]\n" * (n % 3) for n in range(60)}
    files["docs/30.ipynb"] = "{"
    files[".llm-residue.toml"] = 'per_file_ignores = { "1*.md" = ["citation-token"] }'
    return project(files)


def test_workers_give_the_same_report_in_the_same_order(many_files, check_json, monkeypatch):
    alone = check_json()
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    assert check_json() == alone
    code, report = alone
    assert (code, len(report["findings"]), len(report["errors"])) == (2, 50, 1)


def test_a_file_and_its_link_are_fixed_once(many_files, check_json, monkeypatch):
    (many_files / "docs/02-link.md").symlink_to("02.md")
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    _, report = check_json("--fix")
    assert (report["findings"], len(report["errors"])) == ([], 1)
    assert (many_files / "docs/02.md").read_text() == "Page 2.\nPage 2.\n"


@pytest.fixture
def on_workers(monkeypatch):
    monkeypatch.setattr(workers, "BATCH_BYTES", 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {0, 1}, raising=False)


@pytest.mark.parametrize("start", ["fork", "spawn"][sys.platform != "linux" :])
@pytest.mark.parametrize("longest", [30, 1000])
def test_workers_mend_what_the_command_would(
    many_files, on_workers, check_json, monkeypatch, start, longest
):
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit -m a"):
        subprocess.run(["git", *command.split()], capture_output=True, check=True)
    pages = {page: page.read_text() for page in many_files.glob("docs/[2-5]*.md")}
    for page, text in pages.items():
        page.write_text(f"{text}\nNew. [cite: 99]\n")
    monkeypatch.setattr("llm_residue.commands.pool.get_context", lambda _: get_context(start))
    monkeypatch.setattr(workers, "LONGEST_SENT", longest)
    code, report = check_json("--since", "HEAD", "--fix")
    assert (code, report["findings"]) == (0, [])
    assert all(page.read_text() == f"{text}\nNew.\n" for page, text in pages.items())


def assert_all_was_checked(code, report):
    assert (code, len(report["findings"]), len(report["errors"])) == (2, 50, 1)


@forks
@pytest.mark.parametrize("missing", ["_multiprocessing.SemLock", "os.fork"])
def test_a_machine_that_cannot_run_workers(
    many_files, on_workers, check_json, monkeypatch, missing
):
    import multiprocessing.synchronize  # noqa: F401

    def refuse(*arguments):
        raise OSError(38, "Function not implemented")

    monkeypatch.setattr(missing, refuse)
    assert_all_was_checked(*check_json())


@forks
def test_a_killed_worker_loses_no_file(many_files, on_workers, check_json, monkeypatch):
    command, read = os.getpid(), workers.read_source

    def die_once(path, format):
        if path.name == "20.md" and os.getpid() != command:
            os.kill(os.getpid(), signal.SIGKILL)
        return read(path, format)

    monkeypatch.setattr(workers, "read_source", die_once)
    assert_all_was_checked(*check_json())


@pytest.mark.parametrize("setting", ["mode = 1", 'packages = ["not_there"]'])
def test_a_late_settings_error(many_files, on_workers, project, capsys, setting):
    project({"z/.llm-residue.toml": setting})
    assert main(["check"]) == 2
    assert capsys.readouterr().err.startswith("error: z/.llm-residue.toml: ")


@forks
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_the_workers_end_with_the_command(many_files, name, code):
    script = f"""if True:
        import os, signal, sys
        from llm_residue.commands import check
        from llm_residue.commands import cli
        from llm_residue.commands import workers
        signal.signal(signal.SIGINT, signal.default_int_handler)
        workers.BATCH_BYTES, os.sched_getaffinity = 1, lambda pid: (0, 1)
        check.Tally.add = lambda *arguments: os.kill(os.getpid(), signal.{name})
        sys.exit(cli.main(["check"]))"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (run.returncode, run.stderr) == (code, b"")


@forks
def test_a_second_ctrl_c_during_the_shutdown(many_files):
    script = """if True:
        import os, signal, sys, time
        from llm_residue.commands import cli
        from llm_residue.commands import workers
        def slow(scope, mender, longest, batch):
            for _ in range(2 * (batch[0][0].name == "00.md")):
                time.sleep(0.3)
                os.kill(os.getppid(), signal.SIGINT)
            time.sleep(1)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        workers.BATCH_BYTES, workers._answers, os.sched_getaffinity = 1, slow, lambda pid: (0, 1)
        sys.exit(cli.main(["check"]))"""
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=20)
    assert run.returncode in (130, -signal.SIGINT)
    assert run.stderr == b""


def test_a_worker_knows_a_package_again_in_the_next_batch(project):
    project({".llm-residue.toml": 'packages = ["jobs"]'})
    packages = load_settings().packages
    assert pickle.loads(pickle.dumps(packages)) == packages != load_settings().packages
