"""Run these with .ci/ros2, which builds modnav against ROS 2 and keeps it on loopback."""

import itertools
import socket

import pytest
from peer import Peer
from world import World

domains = itertools.cycle(range(1, 100))


def pytest_sessionstart():
    if [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))]:
        pytest.exit("these tests drive robots, so keep them off the network: test/ros2/loopback pytest test/ros2")


@pytest.fixture
def ros(tmp_path):
    """Each test has a domain of its own, in which the dead processes of others do not linger."""
    peer = Peer(next(domains), tmp_path)
    yield peer
    peer.close()
    for process in peer.processes:
        print("$", *process.command, "\n" + process.output())


@pytest.fixture
def world(ros):
    return World(ros)
