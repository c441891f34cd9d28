"""The graph and the messages, as ROS's own tools see them."""

import array
import base64
import importlib
import itertools
import json
import subprocess
from pathlib import Path

import yaml
from action_msgs.msg import GoalStatus
from nav2_msgs.action import NavigateToPose
from peer import pose, wait_until
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.serialization import deserialize_message, serialize_message
from rosidl_parser import definition as idl
from world import BRAIN, FAR

CHECKOUT = Path(__file__).parents[2]

RVIZ_TYPES = {
    "Map": "nav_msgs/msg/OccupancyGrid",
    "LaserScan": "sensor_msgs/msg/LaserScan",
    "Range": "sensor_msgs/msg/Range",
    "MarkerArray": "visualization_msgs/msg/MarkerArray",
    "Path": "nav_msgs/msg/Path",
    "Polygon": "geometry_msgs/msg/PolygonStamped",
    "SetInitialPose": "geometry_msgs/msg/PoseWithCovarianceStamped",
    "SetGoal": "geometry_msgs/msg/PoseStamped",
}


def load(name):
    """Finds a class such as std_srvs/srv/Trigger_Request, which rosidl keeps in its interface's module."""
    package, kind, short = name.split("/")
    interface = getattr(importlib.import_module(f"{package}.{kind}"), short.split("_")[0])
    return getattr(importlib.import_module(interface.__module__), short)


def rviz_topics(items):
    for item in items:
        if topic := item.get("Topic"):
            policies = (topic[f"{name} Policy"].upper().replace(" ", "_") for name in ("Reliability", "Durability"))
            qos = QoSProfile(
                depth=topic["Depth"],
                reliability=ReliabilityPolicy[next(policies)],
                durability=DurabilityPolicy[next(policies)],
            )
            yield load(RVIZ_TYPES[item["Class"].split("/")[1]]), topic["Value"], qos


def test_each_rviz_display_is_fed_and_each_tool_is_heard(ros, world):
    sonar = "{kind: sonar, poses: [[0.2, 0, 0]], cone: 0.3, min_range: 0.1, max_range: 3, rate: 10}"
    world.robot.write_text(world.robot.read_text() + f"rangers: [{sonar}]\n")
    world.simulate(scenario=world.mapped)
    world.start("all", scenario=world.mapped)
    world.ready()
    layout = yaml.safe_load((CHECKOUT / "launch/modnav.rviz").read_text())["Visualization Manager"]
    # DDS delivers only where the topic, the type and the quality of service all agree.
    displays = {topic: ros.listen(kind, topic, qos) for kind, topic, qos in rviz_topics(layout["Displays"])}
    tools = [ros.publisher(*tool) for tool in rviz_topics(layout["Tools"])]
    assert len(displays) > 5
    assert len(tools) == 2
    ros.navigate(pose(*FAR, frame="map"))
    for topic, heard in displays.items():
        wait_until(lambda h=heard: h, f"a message on {topic}")


def test_nodes_are_real_and_their_names_can_be_remapped(ros, world):
    rules = ["mission:__node:=boss", "navigate_to_pose:=go", "scan:=lidar/front", "cmd_vel:=wheels"]
    remaps = [word for rule in rules for word in ("-r", rule)]
    world.simulate(*remaps)
    world.start("all", *remaps)
    world.ready()
    assert ros.send(NavigateToPose, "go", pose=pose(1.5, 3)).outcome().status == GoalStatus.STATUS_SUCCEEDED
    names = {"peer", "sim", "driver", *BRAIN.replace("mission", "boss").split()}
    wait_until(lambda: set(ros.node.get_node_names()) == names, "the nodes' names")
    assert [info.node_name for info in ros.node.get_subscriptions_info_by_topic("/lidar/front")] == ["fusion"]


def sample(kind, counter):
    """A value of an IDL type in which no two numbers or texts are alike."""
    if isinstance(kind, idl.NamespacedType):
        return filled(load("/".join(kind.namespaced_name())), counter)
    if isinstance(kind, idl.AbstractNestedType):
        length = kind.size if isinstance(kind, idl.Array) else min(2, getattr(kind, "maximum_size", 2))
        return [sample(kind.value_type, counter) for _ in range(length)]
    n = next(counter)
    if isinstance(kind, idl.AbstractString):
        return f"é{n}"
    special = {"boolean": n % 2 == 0, "octet": bytes([n % 256]), "float": n + 0.5, "double": n + 0.25}
    return special.get(kind.typename, n % 128 if kind.typename.endswith("int8") else n)


def filled(kind, counter):
    names = kind.get_fields_and_field_types()
    return kind(**{name: sample(slot, counter) for name, slot in zip(names, kind.SLOT_TYPES, strict=True)})


# A field whose type differs by distribution has a Go field for each.
RETYPED = {"poses": ["goals"], "goals": ["poses"], "missed_waypoints": ["missedindices", "missedstatuses"]}
# These are served only to be refused, so most of their fields are never read.
REFUSED = ("FollowGPSWaypoints", "ComputeRoute", "ComputeAndTrackRoute", "FollowObject", "Toggle")


def same_fields(ours, theirs, path):
    """Bytes would survive two swapped fields of one type, so each value must also be under its own name in Go."""
    if hasattr(ours, "get_fields_and_field_types"):
        theirs = {name.lower(): value for name, value in theirs.items()}
        for name in ours.get_fields_and_field_types():
            held = (theirs.get(field) for field in [name.replace("_", ""), *RETYPED.get(name, [])])
            # Go's JSON gives the fields of an embedded struct as the outer one's own.
            other_kind = dict if isinstance(getattr(ours, name), list) else ()
            found = next((value for value in held if value is not None and not isinstance(value, other_kind)), theirs)
            same_fields(getattr(ours, name), found, f"{path}.{name}")
    elif isinstance(ours, list | array.array) or getattr(ours, "ndim", 0):
        items = base64.b64decode(theirs) if isinstance(theirs, str) else theirs
        for mine, other in zip(ours, items, strict=True):
            same_fields(mine, other, path)
    else:
        assert (ours[0] if isinstance(ours, bytes) else ours) == theirs, path


def test_every_type_survives_a_round_trip(tmp_path):
    codec = tmp_path / "codec"
    subprocess.run(["go", "build", "-o", codec, "./test/ros2/codec"], cwd=CHECKOUT, check=True)
    names = json.loads(subprocess.check_output([codec], input=""))
    names = [name for name in names if not name.split("/")[-1].startswith(REFUSED)]
    assert {"sensor_msgs/msg/Range", "nav2_msgs/action/FollowWaypoints_GetResult_Response"} < set(names)
    messages = [filled(load(name), itertools.count(1)) for name in names]
    lines = [
        json.dumps({"Type": name, "Data": base64.b64encode(serialize_message(message)).decode()})
        for name, message in zip(names, messages, strict=True)
    ]
    echoes = subprocess.check_output([codec], input="\n".join(lines), text=True).splitlines()[1:]
    for name, message, echo in zip(names, messages, map(json.loads, echoes), strict=True):
        assert deserialize_message(base64.b64decode(echo["Data"]), type(message)) == message, name
        same_fields(message, echo["Message"], name)
