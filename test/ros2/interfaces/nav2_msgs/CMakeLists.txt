cmake_minimum_required(VERSION 3.16)
project(nav2_msgs)
set(uses nav_msgs geographic_msgs)
include(../interfaces.cmake)
