"""Drives scenarios over ROS 2 in real time, each in a network of its own, and keeps what a judge needs.

For each NAME.yaml it writes NAME.csv (the trace), NAME.json (how the run ended, and its cost) and NAME.log.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from peer import Peer
from trial import Trial


def drive(scenario: Path, options: argparse.Namespace) -> None:
    out = options.traces / scenario.name
    with tempfile.TemporaryDirectory() as folder:
        ros = Peer(0, Path(folder))
        try:
            trial = Trial(ros, scenario, out.with_suffix(".csv"), options.seed, options.time_limit)
            trial.begin(options.stack)
            result = trial.finish()
        finally:
            out.with_suffix(".log").write_text("".join(process.output() for process in ros.processes))
            ros.close()
    out.with_suffix(".json").write_text(json.dumps(result) + "\n")
    print(f"{scenario.stem}: {result['ending']} after {result['seconds']:.1f} s, at {result['cpu']:.1f}% of a core")


def drive_apart(scenario: Path) -> int:
    loopback = Path(__file__).with_name("loopback")
    return subprocess.call([loopback, sys.executable, *sys.argv, f"--isolated={scenario}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="+", type=Path, metavar="SCENARIO.yaml")
    parser.add_argument("--traces", type=Path, required=True, help="the folder to write in")
    parser.add_argument("--stack", default="", help="a command that starts another stack, given the scenario's path")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--time-limit", type=float, default=math.inf, help="in s, where that is less than the scenario's")
    parser.add_argument("-j", "--jobs", type=int, default=1, help="runs at once; too many starve the stack")
    parser.add_argument("--isolated", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.isolated:
        drive(options.isolated, options)
        return
    options.traces.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(options.jobs) as pool:
        statuses = list(pool.map(drive_apart, options.scenarios))
    if broken := [str(scenario) for scenario, status in zip(options.scenarios, statuses, strict=True) if status]:
        sys.exit("these could not be run: " + ", ".join(broken))


if __name__ == "__main__":
    main()
