"""The real Vulkan and OpenCL drivers on which tests run: those that build.sh installed, or else the system's."""

import os
import sys
from pathlib import Path

from harness import ROOT, execute

INSTALLED = ROOT / "build/drivers"


class SpirvDrivers:
    """Making one points this process and its children at the installed drivers."""

    def __init__(self, kzig: Path) -> None:
        for manifest in INSTALLED.glob("lavapipe/share/vulkan/icd.d/lvp_icd.*.json"):
            os.environ["VK_ICD_FILENAMES"] = str(manifest)
            os.environ["PATH"] = f"{INSTALLED / 'lavapipe/bin'}{os.pathsep}{os.environ['PATH']}"
        for vendors in INSTALLED.glob("pocl/etc/OpenCL/vendors"):
            os.environ["OCL_ICD_VENDORS"] = str(vendors)
        self._devices = execute([kzig, "devices"], ROOT).expect_status(0).stdout
        self._reported: set[str] = set()

    @staticmethod
    def skip_optimizers() -> None:
        """For large modules that run only briefly: the drivers then compile several times faster."""
        os.environ["GALLIVM_PERF"] = "nopt"
        os.environ["POCL_EXTRA_BUILD_FLAGS"] = "-cl-opt-disable"

    def has(self, name: str) -> bool:
        """Whether `vulkan` or `opencl` can run a module. If not, says so once; with CI=true that ends the run."""
        if f"spirv64-{name}" in self._devices:
            return True
        if os.environ.get("CI") == "true":
            sys.exit(f"FAILED: there is no {name} driver that takes SPIR-V")
        if name not in self._reported:
            self._reported.add(name)
            print(f"SKIPPED the tests on {name}: there is no such driver that takes SPIR-V")
        return False
