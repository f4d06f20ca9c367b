"""The recipe for what enrollment knows of DINOv2's patches. See ../README.md."""
