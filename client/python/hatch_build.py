"""Puts the API's descriptors in the wheel. Unlike generated code, they suit any Protobuf."""

import tempfile
from pathlib import Path
from typing import Any

import grpc_tools.protoc
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Descriptors(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve().parents[1] / "proto"
        standard = Path(grpc_tools.protoc.__file__).with_name("_proto")
        self.folder = tempfile.TemporaryDirectory()
        output = Path(self.folder.name, "api.binpb")
        services = [f"ventral/v1/{name}.proto" for name in ("recognition", "camera", "gallery")]
        flags = [f"-I{root}", f"-I{standard}", "--include_imports", f"-o{output}"]
        if grpc_tools.protoc.main(["protoc", *flags, *services]) != 0:
            raise RuntimeError("the package is built from a whole checkout, with its proto folder")
        build_data["force_include"][str(output)] = "ventral/api.binpb"
