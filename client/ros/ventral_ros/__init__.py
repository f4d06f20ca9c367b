"""A ROS 2 node for a Ventral server."""
