"""Recording live nodes."""

import json
import math
import signal
import subprocess

from peer import pose
from world import BRAIN


def test_a_live_recording_passes_the_check_though_its_recorder_is_killed(ros, world):
    kept = ros.folder / "run.mcap"
    kept.write_text("an earlier run")
    recorder = world.start("recorder", record=kept)
    recorder.says("recording to", "run-2.mcap")
    world.simulate()
    world.start("driver")
    world.start(BRAIN)
    world.ready()
    world.arrives(ros.navigate(pose(8, 2)), (8, 2))
    recorder.end(signal.SIGKILL)

    done = subprocess.run(["modnav", "replay", ros.folder / "run-2.mcap", "--check", "--json"], capture_output=True, text=True)
    print(done.stdout, done.stderr)
    check = json.loads(done.stdout)
    assert (done.returncode, check["exact"], check["differences"]) == (0, False, 0)
    assert {node["node"] for node in check["nodes"]} == {"fusion", "planner", "objective", "obstacle", "coordinator"}
    assert check["decisions"] > 50 and math.dist(check["final_pose"][:2], (8, 2)) < 1.5
    assert "killed" in check["damage"][0]
    assert kept.read_text() == "an earlier run"
