"""Tests of the built program against tools made by others. Run them with .ci/bags."""

import json
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


class Program:
    def __init__(self, path, *flags):
        self.path = path
        subprocess.run(["go", "build", *flags, "-o", path, "./cmd/modnav"], cwd=ROOT, check=True)

    def __call__(self, *arguments, status=(0,)):
        done = subprocess.run([self.path, *arguments], capture_output=True, text=True, check=False)
        assert done.returncode in status, done.stdout + done.stderr
        return done

    def json(self, *arguments, status=(0,)):
        return json.loads(self(*arguments, "--json", status=status).stdout)


@pytest.fixture(scope="session")
def modnav(tmp_path_factory):
    return Program(tmp_path_factory.mktemp("bin") / "modnav")


@pytest.fixture(scope="session")
def run(modnav, tmp_path_factory):
    """The result of the demo, which names its recording and its report. How well it drives is not tested here."""
    folder = tmp_path_factory.mktemp("run")
    files = ["--record", folder / "run.mcap", "--report", folder / "run.html", "--trace", folder / "run.csv"]
    return modnav.json("sim", "demo", *files, status=(0, 1)) | {"trace": folder / "run.csv"}
