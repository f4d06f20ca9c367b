import subprocess

from programs import BUILD, ROOT, serving


def output(*command):
    return subprocess.check_output(list(map(str, command)), text=True)


def test_an_outside_project_finds_the_installation_and_its_examples_work(tmp_path, turn):
    prefix, objects = tmp_path / "prefix", tmp_path / "objects"
    output("cmake", "--install", BUILD, "--prefix", prefix)
    output(
        "cmake",
        "-S",
        ROOT / "client/examples",
        "-B",
        objects,
        "-GNinja",
        f"-DCMAKE_PREFIX_PATH={prefix}",
    )
    output("cmake", "--build", objects)
    included = output("ninja", "-C", objects, "-t", "deps")
    assert str(ROOT / "core") not in included
    assert [path for path in prefix.glob("include/**/*.h") if str(path) not in included] == []
    assert (prefix / "share/ventral/proto/ventral/v1/recognition.proto").exists()

    lines = output(objects / "in_process", tmp_path / "own.db", "vase", turn, turn).splitlines()
    assert len({line.split()[0] for line in lines if " vase " in line}) == 120

    flags = ["--gallery", tmp_path / "served.db", "--listen", "127.0.0.1:0"]
    with serving(prefix / "bin/ventral-server", *flags) as (address, _):
        words = output(objects / "robot_loop", address, "vase", turn, turn, 10).split()
    assert words[-2] == "steer"
    assert abs(float(words[-1])) < 0.2
