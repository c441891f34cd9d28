cmake_minimum_required(VERSION 3.16)
project(geographic_msgs)
include(../interfaces.cmake)
