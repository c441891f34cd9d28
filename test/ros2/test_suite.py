"""The harness that puts modnav and other stacks on one simulator."""

import json
import math
import sys
from pathlib import Path

# A stack of two processes under a shell, which is given the scenario as $0.
OTHER = """sh -c 'modnav node driver --ros-args -p scenario:=$0 &
    modnav node fusion mapper planner objective obstacle coordinator mission --ros-args -p scenario:=$0 & wait'"""


def drive(ros, scenario, *options):
    traces = ros.folder / "traces"
    assert ros.run(sys.executable, Path(__file__).with_name("suite.py"), scenario, "--traces", traces, *options).status() == 0
    last = (traces / f"{scenario.stem}.csv").read_text().split()[-1]
    return json.loads((traces / f"{scenario.stem}.json").read_text()), [float(number) for number in last.split(",")]


def test_another_stack_drives_to_the_goal_and_all_its_processes_are_counted(ros, world):
    result, (_, x, y, _) = drive(ros, world.unmapped, "--stack", OTHER)
    assert result["ending"] == "arrived"
    assert math.dist((x, y), (4, 2)) < 0.3
    assert result["memory"] > 10  # the shell alone has 1 MiB


def test_a_run_ends_at_the_time_limit(ros, world):
    world.mapped.write_text(world.mapped.read_text().replace("goal: [4, 2]", "goal: [39, 2]"))
    result, (seconds, *_) = drive(ros, world.mapped, "--time-limit", 1)
    assert result["ending"] == "out of time"
    assert seconds >= 1
