version: v2
lint:
  use:
    - STANDARD
    - COMMENTS
  ignore:
    - grpc # These names are gRPC's.
