"""The recipe that teaches IT. See ../README.md."""
