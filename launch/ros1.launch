<!-- modnav on ROS 1. docs/ros1.md describes it. -->
<launch>
  <arg name="robot" default="" doc="A robot file, or a built-in robot such as pioneer3 or turtlebot3"/>
  <arg name="map" default="" doc="A saved map's YAML file. With none, a robot with a lidar makes its own"/>
  <arg name="save_map" default="" doc="A YAML file to save the map that the robot makes in, at shutdown"/>
  <arg name="learn" default="" doc="A weights file in which the obstacle network keeps what it learns from its mistakes"/>
  <arg name="explore" default="" doc="A YAML file to save a map in: the robot sets off by itself, maps the floor, and comes back"/>
  <arg name="explore_radius" default="" doc="How many metres from its start an exploring robot may go"/>
  <arg name="port" default="" doc="A Pioneer's serial device or HOST:PORT, to drive it in place of cmd_vel"/>
  <arg name="cmd_vel_topic" default="" doc="Where the base takes its commands, if not on cmd_vel"/>
  <arg name="localization" default="" doc="external leaves map to odom to amcl or the like, and slam to gmapping or the like"/>
  <arg name="scenario" default="" doc="A scenario file. The built-in simulator is then the robot"/>
  <arg name="params_file" default="" doc="A YAML file of further parameters, as NAME: VALUE"/>
  <arg name="view" default="false" doc="Serve the live page"/>
  <arg name="view_address" default="" doc="HOST:PORT for it, if not localhost:8800. Off loopback it takes a token, which the log gives"/>
  <arg name="rviz" default="false" doc="Open rviz with modnav's layout"/>

  <!-- Every modnav process reads these. They are cleared, so that none lingers from an earlier launch. -->
  <group ns="modnav" clear_params="true">
    <rosparam if="$(eval params_file != '')" command="load" file="$(arg params_file)"/>
    <param if="$(eval robot != '')" name="robot" type="str" value="$(arg robot)"/>
    <param if="$(eval arg('map') != '')" name="map" type="str" value="$(arg map)"/>
    <param if="$(eval save_map != '')" name="save_map" type="str" value="$(arg save_map)"/>
    <param if="$(eval learn != '')" name="learn" type="str" value="$(arg learn)"/>
    <param if="$(eval explore != '')" name="explore" type="str" value="$(arg explore)"/>
    <param if="$(eval explore_radius != '')" name="explore_radius" type="double" value="$(arg explore_radius)"/>
    <param if="$(eval port != '')" name="port" type="str" value="$(arg port)"/>
    <param if="$(eval cmd_vel_topic != '')" name="cmd_vel_topic" type="str" value="$(arg cmd_vel_topic)"/>
    <param if="$(eval localization != '')" name="localization" type="str" value="$(arg localization)"/>
    <param if="$(eval scenario != '')" name="scenario" type="str" value="$(arg scenario)"/>
    <param if="$(eval view_address != '')" name="view_address" type="str" value="$(arg view_address)"/>
  </group>

  <!-- The driver is alone, so that it can stop the base when the others die. -->
  <node pkg="modnav" type="modnav" name="modnav_driver" args="node driver --ros1" output="screen" respawn="true" respawn_delay="0.2"/>
  <arg name="page" value="$(eval 'view' if view else '')"/>
  <node pkg="modnav" type="modnav" name="modnav" output="screen" required="true"
        args="node fusion localizer mapper planner objective obstacle coordinator mission $(arg page) --ros1"/>
  <node if="$(eval scenario != '')" pkg="modnav" type="modnav" name="modnav_sim" args="node sim --ros1" output="screen" required="true"/>

  <arg name="frame" value="$(eval 'odom' if localization == 'none' else 'map')"/>
  <node if="$(arg rviz)" pkg="rviz" type="rviz" name="rviz" args="-d $(dirname)/ros1.rviz -f $(arg frame)"/>
</launch>
