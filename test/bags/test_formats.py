"""modnav reads what rosbags writes, and rosbags and the MCAP library read what modnav writes."""

import json
import math
from collections import Counter
from pathlib import Path

import lab
import pytest
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

FORMS = [
    *(f"humble-sqlite3-{compression}" for compression in ("none", "file", "message")),
    "jazzy-sqlite3-none",
    "humble-mcap-none",
    *(f"jazzy-mcap-{compression}" for compression in ("none", "file", "message", "storage")),
    *(f"noetic-bag-{compression}" for compression in ("none", "bz2", "lz4")),
]


@pytest.mark.parametrize("form", FORMS)
def test_we_read_what_rosbags_writes(modnav, tmp_path, form):
    bag = tmp_path / ("lab.bag" if form.startswith("noetic") else "lab")
    counts = lab.write(bag, form)

    def read(path):
        info = modnav.json("info", path)
        assert (info["topics"], info["duration"], info.get("damage")) == (counts, 4, None)
        replay = modnav.json("replay", path, "--goal=0,2")
        assert (replay["scans"], replay["ranges"]) == (counts["/front/laser"], counts["/sonar"])
        assert replay["decisions"] > 0 and "damage" not in replay
        assert not [warning for warning in replay.get("warnings", []) if "sensor" in warning["text"]]
        assert replay["final_pose"] == pytest.approx(lab.pose_at(4), abs=lab.NOISE)

    read(bag)
    if bag.is_dir():
        (bag / "metadata.yaml").unlink()
        read(bag)
        read(*bag.iterdir())


@pytest.mark.parametrize("form", ["humble-sqlite3-none", "jazzy-mcap-none", "noetic-bag-bz2"])
def test_a_cut_bag_replays_as_far_as_it_goes(modnav, tmp_path, form):
    bag = tmp_path / ("lab.bag" if form.startswith("noetic") else "lab")
    counts = lab.write(bag, form, seconds=30)
    file = max(bag.iterdir(), key=lambda part: part.stat().st_size) if bag.is_dir() else bag
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    replay = modnav.json("replay", bag)
    assert counts["/front/laser"] // 3 < replay["scans"] < counts["/front/laser"]
    assert replay["final_pose"] == pytest.approx(lab.pose_at(replay["duration"]), abs=lab.NOISE)
    assert f"{replay['duration']:.1f} s into the bag" in replay["damage"][0]


def test_a_start_and_a_map_are_taken_from_the_command_line(modnav, tmp_path):
    lab.write(tmp_path / "lab", "humble-mcap-none")
    # The round room, in cells of 0.1 m, about (10, 20).
    cells = (254 * (math.hypot(col - 39.5, row - 39.5) < 10 * lab.ROOM) for row in range(80) for col in range(80))
    (tmp_path / "room.pgm").write_bytes(b"P5 80 80 255\n" + bytes(cells))
    (tmp_path / "room.yaml").write_text(
        "{image: room.pgm, resolution: 0.1, origin: [6, 16, 0], negate: 0, occupied_thresh: 0.65, free_thresh: 0.19}"
    )
    replay = modnav.json("replay", tmp_path / "lab", "--map", tmp_path / "room.yaml", "--start=10,19,0", "--robot", "jackal")
    x, y, _ = lab.pose_at(4)
    assert replay["frame"] == "map" and math.dist(replay["final_pose"][:2], (10 + x, 19 + y)) < 0.3
    for flag in ("--start=1,2", "--start=1,2,nan", "--goal=1", "--robot=none", "--map=none.yaml", "--odom=/none"):
        assert len(modnav("replay", tmp_path / "lab", flag, status=(2,)).stderr.splitlines()) == 1


def test_rosbags_reads_our_recording(modnav, run):
    counts, last, jazzy = Counter(), {}, get_typestore(Stores.ROS2_JAZZY)
    with AnyReader([Path(run["recording"])]) as reader:
        for connection, _, data in reader.messages():
            last[connection.topic] = reader.deserialize(data, connection.msgtype)
            counts[connection.topic] += 1
        # The standard types are what ROS has under those names, field for field.
        for name in {connection.msgtype for connection in reader.connections if not connection.msgtype.startswith("modnav/")}:
            assert reader.typestore.hash_rihs01(name) == jazzy.hash_rihs01(name), name
    assert counts == modnav.json("info", run["recording"])["topics"]
    assert counts["/decision"] == sum(run["wins"].values())
    assert {"/odom", "/tf", "/tf_static", "/goal_pose", "/route", "/cmd_vel"} <= counts.keys()
    assert last["/decision"].winner in [behaviour.name for behaviour in last["/decision"].behaviours]
    _, x, y, *_ = map(float, run["trace"].read_text().splitlines()[-1].split(","))
    position = last["/odom"].pose.pose.position
    assert math.dist((position.x, position.y), (x, y)) < 0.1 * run["length"]


def test_the_mcap_library_finds_checksums_an_index_and_the_configuration(run):
    with open(run["recording"], "rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary = reader.get_summary()
        assert reader.get_header().profile == "ros2"
        assert sum(1 for _ in reader.iter_messages()) == summary.statistics.message_count > 0
        assert {schema.encoding for schema in summary.schemas.values()} == {"ros2msg"}
        (metadata,) = reader.iter_metadata()
    assert "max_speed:" in metadata.metadata["robot"]
    assert json.loads(metadata.metadata["settings"])["Method"] == "full"
