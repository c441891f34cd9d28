"""Parameters from the command line, from files, and through the services that ros2 param calls."""

import pytest
from peer import LATCHED, wait_until
from rcl_interfaces.msg import Log, ParameterEvent, ParameterType
from rcl_interfaces.srv import (
    DescribeParameters,
    GetParameters,
    GetParameterTypes,
    ListParameters,
    SetParameters,
    SetParametersAtomically,
)
from rclpy.parameter import Parameter, parameter_value_to_python


def get(ros, node, *names):
    return [parameter_value_to_python(v) for v in ros.call(GetParameters, f"{node}/get_parameters", names=names).values]


def changes(**values):
    return [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]


def test_the_six_services(ros, tmp_path):
    file = tmp_path / "robot.yaml"
    file.write_text("/**: {ros__parameters: {robot: jackal, max_speed: 1}}\nmission: {ros__parameters: {method: mnn}}")
    events = ros.listen(ParameterEvent, "/parameter_events")
    ros.start("mission driver", "--params-file", file, "-r", "__ns:=/lab", max_speed=0.5, scan_topics="[a, b]")
    node = "/lab/mission"
    assert get(ros, node, "max_speed", "scan_topics", "method", "absent") == [0.5, ["a", "b"], "mnn", None]
    assert get(ros, "/lab/driver", "method", "use_sim_time") == ["full", False]
    assert {"goal_tolerance", "robot"} < set(ros.call(ListParameters, f"{node}/list_parameters").result.names)
    types = ros.call(GetParameterTypes, f"{node}/get_parameter_types", names=["max_speed", "robot"]).types
    assert list(types) == [ParameterType.PARAMETER_DOUBLE, ParameterType.PARAMETER_STRING]
    described = ros.call(DescribeParameters, f"{node}/describe_parameters", names=["goal_tolerance", "radius"])
    assert [d.read_only for d in described.descriptors] == [False, True]

    wanted = changes(goal_tolerance=0.1, use_sim_time="maybe", max_speed=2.0)
    assert not ros.call(SetParametersAtomically, f"{node}/set_parameters_atomically", parameters=wanted).result.successful
    assert get(ros, node, "goal_tolerance") == [0.25]
    wait_until(lambda: ros.node.count_publishers("/parameter_events") > 2, "the nodes' publishers")
    results = ros.call(SetParameters, f"{node}/set_parameters", parameters=wanted).results
    assert [r.successful for r in results] == [True, False, False]
    assert "restart" in results[2].reason
    assert get(ros, node, "goal_tolerance", "use_sim_time", "max_speed") == [0.1, False, 0.5]
    wait_until(lambda: any(e.node == node and e.changed_parameters == wanted[:1] for e in events), "the event")


def test_a_nav2_file_is_used_and_rosout_says_how(ros, tmp_path):
    file = tmp_path / "nav2_params.yaml"
    file.write_text("controller_server: {ros__parameters: {FollowPath: {vx_max: 0.15, batch_size: 2000}}}")
    ros.start("mission", "--params-file", file, robot="turtlebot3").says("ready for a goal", "0.15 m/s")
    lines = ros.listen(Log, "/rosout", LATCHED)
    line = wait_until(lambda: next((line for line in lines if "Nav2" in line.msg), None), "the report")
    assert (line.name, line.level) == ("mission", 20)
    assert "max_speed 0.15 (controller_server.FollowPath.vx_max)" in line.msg


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([], "robot is not set"),
        (["-p", "robot:=jackal", "-p", "max_sped:=1"], "did you mean max_speed?"),
        (["-p", "robot:=jackal", "-p", "map:=absent.yaml"], "absent.yaml"),
        (["--params-file", "absent.yaml"], "absent.yaml"),
        (["-r", "no rule"], "no rule"),
    ],
)
def test_bad_input_ends_with_status_2_and_a_reason(ros, arguments, complaint):
    process = ros.start("all", *arguments)
    assert process.status() == 2
    assert complaint in process.output().splitlines()[-1]
