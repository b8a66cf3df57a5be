#!/usr/bin/env python3
"""Builds this machine's wheel, npm packages and archive into target/packages/."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "target/packages"
CRATE = tomllib.loads((ROOT / "Cargo.toml").read_text("utf-8"))["package"]
NAME: str = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["name"]
VERSION: str = CRATE["version"]
COMPLETIONS = {
    "habits.1": "--man",
    "completions/habits.bash": "bash",
    "completions/habits.fish": "fish",
    "completions/_habits": "zsh",
}


@dataclass(frozen=True)
class Platform:
    """Its system and processor, in Node's words."""

    system: str
    cpu: str

    @property
    def program(self) -> str:
        return "habits.exe" if self.system == "win32" else "habits"

    @property
    def package(self) -> str:
        """As `npm/native.js` looks for it."""
        return f"{NAME}-{self.system.replace('win32', 'windows')}-{self.cpu}"


PLATFORMS = {
    "x86_64-unknown-linux-gnu": Platform("linux", "x64"),
    "aarch64-unknown-linux-gnu": Platform("linux", "arm64"),
    "x86_64-apple-darwin": Platform("darwin", "x64"),
    "aarch64-apple-darwin": Platform("darwin", "arm64"),
    "x86_64-pc-windows-msvc": Platform("win32", "x64"),
    "aarch64-pc-windows-msvc": Platform("win32", "arm64"),
}
# For the last crate, where the link is. Flags for every crate go in RUSTFLAGS. Linked statically,
# the hook starts faster and needs no C runtime of a certain version. macOS has no such programs.
LINK_FLAGS = {
    "linux": ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
    "darwin": [],
    "win32": ["-Ctarget-feature=+crt-static"],
}


class BuildError(Exception):
    """What stopped the build, in words for whoever started it."""


def run(program: str | Path, *arguments: str | Path) -> bytes:
    """Gives what the program prints. Its errors and its progress go to the terminal."""
    found = shutil.which(program)
    if found is None:
        raise BuildError(f"{program} is not on PATH")
    done = subprocess.run([found, *arguments], cwd=ROOT, stdout=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise BuildError(f"{program} exited {done.returncode}")
    return done.stdout


def maturin() -> list[str | Path]:
    """The one on PATH, or else one that is installed under target/."""
    if shutil.which("maturin"):
        return ["maturin"]
    folder = ROOT / "target/maturin-install"
    if not folder.exists():
        wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["build-system"]
        run(sys.executable, "-m", "pip", "install", "-q", "--target", folder, *wanted["requires"])
    return [next(folder.glob("*/maturin.exe" if os.name == "nt" else "bin/maturin"))]


def wheel(platform: Platform, profile: str, out: Path) -> Path:
    """The only step that compiles: the other packages get their binary from the wheel."""
    options: list[str | Path] = ["--locked", "--profile", profile, "--out", out]
    if platform.system == "linux":
        # A static binary needs no version of glibc. maturin gives this target no musllinux tag.
        options += ["--auditwheel", "skip", "--compatibility", "manylinux_2_17"]
    run(*maturin(), "build", *options, "--", *LINK_FLAGS[platform.system])
    return next(out.glob("*.whl"))


def unpack(wheel: Path, platform: Platform, folder: Path) -> Path:
    binary = folder / platform.program
    with zipfile.ZipFile(wheel) as archive:
        name = next(it for it in archive.namelist() if it.endswith(f"/scripts/{binary.name}"))
        binary.write_bytes(archive.read(name))
    binary.chmod(0o755)
    return binary


def npm_pack(folder: Path, fields: dict[str, object], out: Path) -> None:
    shared = {key: CRATE[key] for key in ("version", "description", "license")}
    # npm takes a trusted publisher's package only if it names the repository that built it.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        shared["repository"] = {"type": "git", "url": f"git+https://github.com/{repository}.git"}
    (folder / "package.json").write_text(json.dumps(fields | shared, indent=2) + "\n", "utf-8")
    shutil.copy(ROOT / "LICENSE", folder)
    run("npm", "pack", "--loglevel", "warn", "--pack-destination", out, folder)


def npm_packages(binary: Path, platform: Platform, scratch: Path, out: Path) -> None:
    native = scratch / platform.package
    native.mkdir()
    shutil.copy(binary, native)
    where: dict[str, object] = {"os": [platform.system], "cpu": [platform.cpu]}
    npm_pack(native, {"name": platform.package, "preferUnplugged": True} | where, out)

    launcher = shutil.copytree(ROOT / "packages/npm", scratch / NAME)
    shutil.copy(ROOT / "README.md", launcher)
    fields: dict[str, object] = json.loads((launcher / "package.json").read_text("utf-8"))
    natives = {it.package: VERSION for it in PLATFORMS.values()}
    npm_pack(launcher, {"name": NAME} | fields | {"optionalDependencies": natives}, out)


def archive(binary: Path, target: str, scratch: Path, out: Path) -> None:
    folder = scratch / f"habits-v{VERSION}-{target}"
    (folder / "completions").mkdir(parents=True)
    for file in (binary, ROOT / "README.md", ROOT / "LICENSE"):
        shutil.copy(file, folder)
    for name, kind in COMPLETIONS.items():
        (folder / name).write_bytes(run(binary, "completions", kind))
    form = "zip" if binary.suffix == ".exe" else "gztar"
    shutil.make_archive(str(out / folder.name), form, scratch, folder.name)


def build(profile: str) -> None:
    target = run("rustc", "--print", "host-tuple").decode().strip()
    if target not in PLATFORMS:
        raise BuildError(f"there are no packages for {target}, only for {', '.join(PLATFORMS)}")
    platform = PLATFORMS[target]
    # To be missed now, and not after the compiler has run.
    run("npm", "--version")
    with tempfile.TemporaryDirectory() as name:
        scratch, out = Path(name), Path(name, "out")
        binary = unpack(wheel(platform, profile, out), platform, scratch)
        npm_packages(binary, platform, scratch, out)
        archive(binary, target, scratch, out)
        if OUT.exists():
            shutil.rmtree(OUT)
        shutil.move(out, OUT)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", default="dist", help="cargo's (default: dist); dev is quick")
    try:
        build(parser.parse_args().profile)
    except BuildError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(*sorted(OUT.iterdir()), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
