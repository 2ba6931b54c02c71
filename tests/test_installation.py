"""The product as users get it: from a wheel, outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDERS = {"src/corder": "corder"} | {
    name: f"corder/{name}" for name in ("analysis", "crawler", "cypher", "extract", "graph")
}


def test_a_wheel_holds_every_file_and_runs_the_demo_beside_a_users_modules(tmp_path):
    source, installed, folder = tmp_path / "source", tmp_path / "installed", tmp_path / "lab"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    wanted = {
        f"{package}/{file.relative_to(source / name).as_posix()}"
        for name, package in FOLDERS.items()
        for file in (source / name).rglob("*")
        if file.is_file()
    }
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
    ]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted - set(wheel.namelist()) == set()
        wheel.extractall(installed)

    folder.mkdir()
    for name in ("analysis", "graph", "crawler"):
        (folder / f"{name}.py").write_text("raise SystemExit('a file of the user')")

    def corder(*words):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        command = [sys.executable, "-m", "corder", *words]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)

    try:
        done = corder("demo")
    finally:
        corder("db", "stop")
    assert done.returncode == 0, done.stderr
    assert "ocean acidification" in done.stdout
