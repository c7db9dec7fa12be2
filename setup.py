"""Has CMake build Sonde for any CPU, and install it inside the Python package's folder."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from setuptools import Extension, setup  # type: ignore
from setuptools.command.build_ext import build_ext  # type: ignore

SOURCE = Path(__file__).resolve().parent
BUILD = SOURCE / "build-wheel"


class BuildWithCMake(build_ext):  # type: ignore
    def run(self) -> None:
        if self.inplace or getattr(self, "editable_mode", False):
            sys.exit("Sonde has no editable install. Build it, and put build/python on PYTHONPATH.")
        package = Path(self.build_lib, "sonde").resolve()
        settings = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_INSTALL_LIBDIR": "lib",
            "CMAKE_INSTALL_PREFIX": package,
            "Python_EXECUTABLE": sys.executable,
            "SONDE_NATIVE": "OFF",
            "SONDE_PYTHON": "ON",
            "SONDE_TESTS": "OFF",
            "SONDE_WHEEL": "ON",
        }
        words = [f"-D{name}={value}" for name, value in settings.items()]
        words += shlex.split(os.environ.get("CMAKE_ARGS", ""))
        subprocess.run(["cmake", "-G", "Ninja", "-S", SOURCE, "-B", BUILD, *words], check=True)
        subprocess.run(["cmake", "--install", BUILD, "--strip"], check=True)
        (package / "lib/libsonde.so").unlink()  # A wheel would hold this link as a second copy.


setup(
    version=re.findall(r"^  VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text(), re.M)[0],
    ext_modules=[Extension("sonde._core", sources=[])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": str(BUILD / "setuptools")}},
)
