"""A whole Pioneer 3-DX or 3-AT: its base, its sonar and navigation. Takes navigation.launch.py's arguments too."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription
from launch.launch_description_sources import PythonLaunchDescriptionSource


def generate_launch_description() -> LaunchDescription:
    navigation = PythonLaunchDescriptionSource(str(Path(__file__).with_name("navigation.launch.py")))
    return LaunchDescription(
        [
            DeclareLaunchArgument("port", default_value="/dev/ttyUSB0", description="A serial device, or HOST:PORT"),
            DeclareLaunchArgument("robot", default_value="pioneer3", description="pioneer3, pioneer3at or a file"),
            IncludeLaunchDescription(navigation),
        ]
    )
