"""The node view, as its page would use it. The network here has only loopback."""

import json
import time
import urllib.error
import urllib.request

import pytest
from peer import PATIENCE, wait_until
from world import BRAIN, FAR


def order(link, **fields):
    request = urllib.request.Request(
        link.replace("/?", "/order?"), json.dumps(fields).encode(), {"Content-Type": "application/json"}
    )
    with urllib.request.urlopen(request) as response:
        return json.load(response)


def moment(stream, wanted):
    deadline = time.monotonic() + PATIENCE
    for line in stream:
        if now := json.loads(line).get("now"):
            if wanted(now):
                return
            assert time.monotonic() < deadline, now["moment"]
    raise EOFError


@pytest.mark.parametrize("groups", [[f"{BRAIN} view"], [BRAIN, "view"]], ids=["composed", "alone"])
def test_it_listens_only_while_watched_and_takes_orders(ros, world, groups, tmp_path):
    ros.start("sim", scenario=world.mapped, trace=world.trace())
    site = tmp_path / "drawn.yaml"
    site.write_text("places:\n")
    started = [ros.start(nodes, scenario=world.mapped, site=site, view_address="0.0.0.0:0") for nodes in ["driver", *groups]]
    link = started[-1].says("the live page is at").split()[-1]
    world.ready()
    assert ros.node.count_subscribers("cmd_vel_sent") == 0
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(link.split("?")[0])

    for name, place in (("first", [5, 1]), ("second", [6, 1])):
        with urllib.request.urlopen(link.replace("/?", "/stream?"), timeout=PATIENCE) as stream:
            moment(stream, lambda now: now["reading"].get("hits"))
            wait_until(lambda: order(link, do="goal", points=[FAR])["done"], "the mission to listen")
            moment(stream, lambda now: now["choice"].get("paths") and now["moment"]["values"][3] > 0)  # the speed that was sent
            assert order(link, do="cancel")["done"]
            moment(stream, lambda now: "cancelled" in now["moment"]["why"])
            assert order(link, do="place", name=name, points=[place])["done"]
        wait_until(lambda: ros.node.count_subscribers("cmd_vel_sent") == 0, "the node to stop listening")
    ros.run("modnav", "go").says("second")
    assert site.read_text() == "places:\n  first: [5, 1]\n  second: [6, 1]\n"
    assert started[-1].end() == 0
