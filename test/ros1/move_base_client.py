"""Sends move_base goals as a lab's script does, and prints how each ends."""

import actionlib
import rospy
from move_base_msgs.msg import MoveBaseAction, MoveBaseFeedback, MoveBaseGoal


def goal(x: float, frame: str = "odom") -> MoveBaseGoal:
    request = MoveBaseGoal()
    request.target_pose.header.frame_id = frame
    request.target_pose.pose.position.x, request.target_pose.pose.orientation.w = x, 1
    return request


def report(name: str) -> None:
    client.wait_for_result()
    print(f"{name}: {client.get_state()} {client.get_goal_status_text()}", flush=True)


rospy.init_node("client")
client = actionlib.SimpleActionClient("move_base", MoveBaseAction)
client.wait_for_server()
news: list[MoveBaseFeedback] = []
client.send_goal(goal(-50), feedback_cb=news.append)
while not news or news[-1].base_position.pose.position.x > -0.2:
    rospy.sleep(0.05)
client.cancel_goal()
report("cancelled")
client.send_goal(goal(0.5))
report("near")
client.send_goal(goal(float("nan")))
report("nonsense")
