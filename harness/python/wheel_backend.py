"""Builds the wheel for pip (PEP 517). It needs only CMake, so nothing is downloaded for it."""
import base64
import hashlib
import os
import re
import subprocess
import sysconfig
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any


def _version() -> str:
    return Path("CMakeLists.txt").read_text().partition("project(crowdcut VERSION")[2].split()[0]


def _metadata() -> str:
    return f"""Metadata-Version: 2.1
Name: crowdcut
Version: {_version()}
Summary: Compares partitioners for moving agents on MPI ranks
Requires-Python: >=3.9
Requires-Dist: numpy>=1.21
Requires-Dist: pandas
"""


def _compile(folder: str) -> dict[str, bytes]:
    steps = (["-S", ".", "-B", folder],
             ["--build", folder, "--target", "crowdcut", "-j", str(len(os.sched_getaffinity(0)))])
    for step in steps:
        try:
            subprocess.run(["cmake", *step], check=True)
        except (OSError, subprocess.CalledProcessError):
            section = Path("packages.txt").read_text().partition("[build]")[2].partition("[")[0]
            packages = " ".join(re.findall(r"^[a-z]\S*", section, re.MULTILINE))
            raise SystemExit("crowdcut could not be compiled. On Debian or Ubuntu it needs:\n"
                             f"  sudo apt-get install {packages}") from None
    return {f"crowdcut/{path.name}": path.read_bytes()
            for path in sorted(Path(folder, "python", "crowdcut").iterdir()) if path.is_file()}


def _record(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def build_wheel(wheel_directory: str, config_settings: Any = None,
                metadata_directory: Any = None) -> str:
    """`--config-settings build-dir=DIR` builds there, and reuses what it finds."""
    with TemporaryDirectory() as scratch:
        files = _compile((config_settings or {}).get("build-dir", scratch))
    tag = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())
    about = f"crowdcut-{_version()}.dist-info"
    files.update({
        f"{about}/METADATA": _metadata().encode(),
        f"{about}/LICENSE": Path("LICENSE").read_bytes(),
        f"{about}/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
        f"{about}/entry_points.txt": b"[console_scripts]\ncrowdcut = crowdcut.__main__:main\n"})
    records = "".join(_record(name, content) for name, content in files.items())
    files[f"{about}/RECORD"] = f"{records}{about}/RECORD,,\n".encode()
    wheel = f"crowdcut-{_version()}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel), "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"\x7fELF") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel


def build_sdist(sdist_directory: str, config_settings: Any = None) -> str:
    stem = f"crowdcut-{_version()}"
    tracked = subprocess.run(["git", "ls-files", "-z"], check=True, stdout=subprocess.PIPE).stdout
    with TemporaryDirectory() as scratch, tarfile.open(
            Path(sdist_directory, f"{stem}.tar.gz"), "w:gz") as archive:
        Path(scratch, "PKG-INFO").write_text(_metadata())
        archive.add(Path(scratch, "PKG-INFO"), f"{stem}/PKG-INFO")
        for name in filter(None, os.fsdecode(tracked).split("\0")):
            archive.add(name, f"{stem}/{name}")
    return f"{stem}.tar.gz"
