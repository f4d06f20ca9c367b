from setuptools import setup

setup(
    name="ventral_ros",
    version="0.1.0",
    packages=["ventral_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/ventral_ros"]),
        ("share/ventral_ros", ["package.xml"]),
        ("share/ventral_ros/launch", ["launch/ventral.launch.xml"]),
        ("share/ventral_ros/config", ["config/ventral.yaml"]),
    ],
    entry_points={"console_scripts": ["node = ventral_ros.node:main"]},
)
