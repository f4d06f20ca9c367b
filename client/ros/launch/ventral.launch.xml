<launch>
  <arg name="server" default="127.0.0.1:50051" />
  <arg name="image" default="/camera/color/image_raw" description="An Image topic, or a CompressedImage one that ends in /compressed" />
  <arg name="camera_info" default="" description="For positions" />
  <arg name="depth" default="" description="Aligned with the image" />
  <arg name="params" default="$(find-pkg-share ventral_ros)/config/ventral.yaml" />

  <node pkg="ventral_ros" exec="node" name="ventral" output="screen">
    <param from="$(var params)" />
    <param name="server" value="$(var server)" type="str" />
    <param name="image_topic" value="$(var image)" type="str" />
    <param name="camera_info_topic" value="$(var camera_info)" type="str" />
    <param name="depth_topic" value="$(var depth)" type="str" />
  </node>
</launch>
