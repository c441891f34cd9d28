"""The script that installs ROS 2 for these tests."""

import shutil
import subprocess
from pathlib import Path


def test_an_install_that_fails_is_not_kept(tmp_path):
    """Its status is tested, as workspace.sh does, which would switch `set -e` off."""
    tools = tmp_path / "bin"
    tools.mkdir()
    for name in ["cat", "cksum", "cut", "dirname", "find", "realpath", "sort", "touch", "xargs"]:
        (tools / name).symlink_to(shutil.which(name))
    script = Path(__file__).with_name("wheels.sh")
    environment = {"PATH": str(tools), "XDG_CACHE_HOME": str(tmp_path)}
    command = [shutil.which("bash"), "-c", 'source "$0" || exit 3', script]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ran.returncode == 3
    assert "patchelf: not found" in ran.stderr
    assert "python3" not in ran.stderr
    assert not list(tmp_path.glob("modnav/*/complete"))
