# The defaults, but for the server and the topics, which are the launch file's arguments.
/**:
  ros__parameters:
    ca: ""
    token_file: ""
    rectified: false
    threshold: 0.0
    min_size: 0
    labels: [""]
    estimates: false
    depth_tolerance: 0.02
    max_age: 1.0
    tf_prefix: "ventral/"
    enroll_label: ""
    enroll_seconds: 8.0
