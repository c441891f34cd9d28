# Generated from the Go struct, which explains each field, by go generate ./msgs.
std_msgs/Header header
string lacking
nav_msgs/OccupancyGrid keep_out
nav_msgs/OccupancyGrid slow
