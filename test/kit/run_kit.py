"""Tests kzig on real devices, times each program beside its CUDA twin, and writes report.md.

The status is 0 only if every device is there, and every test finished and passed.
"""

import itertools
import os
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from harness import ROOT, encode, execute, is_selected, parser
from kit_parts import Device, checks, timings
from kit_report import Results, report
from scheduler import Test, run_until

# The timings need the GPU to themselves, so they come first. They may take this share of the time.
TIMING_SHARE = 1 / 3
# In a container, NVIDIA's driver is mounted where the Vulkan loader does not look.
MOUNTED_DRIVER = Path("/usr/local/nvidia/share")


def list_devices(kzig: Path) -> dict[str, str]:
    outcome = execute([kzig, "devices"], ROOT)
    if outcome.status != 0:
        sys.exit(f"kzig does not run on this machine: {outcome.stderr}")
    return {name: text.strip() for name, _, text in (row.partition(" ") for row in outcome.stdout.splitlines())}


def list_with_mounted_driver(kzig: Path) -> dict[str, str]:
    listing = list_devices(kzig)
    manifest = MOUNTED_DRIVER / "vulkan/icd.d/nvidia_icd.json"
    if not manifest.exists() or any(name.startswith("vulkan:") and "NVIDIA" in text for name, text in listing.items()):
        return listing
    os.environ.setdefault("VK_DRIVER_FILES", str(manifest))
    os.environ.setdefault("__EGL_VENDOR_LIBRARY_FILENAMES", str(MOUNTED_DRIVER / "glvnd/egl_vendor.d/10_nvidia.json"))
    return list_devices(kzig)


def find_devices(kzig: Path, wanted: list[str]) -> tuple[list[Device], dict[str, str]]:
    """Those that are there, and why each other is not. A driver's name alone never picks lavapipe, which is no GPU."""
    listing = list_with_mounted_driver(kzig)
    found, missing = [], {}
    for choice in wanted:
        rows = {name: text for name, text in listing.items() if choice in (name, name.partition(":")[0])}
        usable = [name for name, text in rows.items() if name == "sim" or "items in a group" in text]
        if names := [name for name in usable if name == choice or "llvmpipe" not in rows[name]]:
            found.append(Device(kzig, names[0], rows[names[0]]))
        else:
            reasons = [f"{name} is no GPU" if name in usable else text for name, text in rows.items()]
            missing[choice] = f"**Missing:** {'; '.join(reasons) or 'kzig lists no such device'}"
    return found, missing


def in_turns(lists: Iterable[Iterable[Test]], names: list[str]) -> list[Test]:
    """One of each device's tests at a time, so that the deadline cuts all alike."""
    tests = itertools.chain.from_iterable(itertools.zip_longest(*lists))
    return [test for test in tests if test is not None and is_selected(test.name, names)]


def main() -> int:
    start = time.monotonic()
    flags = parser(__doc__)
    flags.add_argument("--out", type=Path, default=Path(), help="the folder for report.md; default: this one")
    flags.add_argument("--device", default="cuda,vulkan", help="as for kzig launch; default: %(default)s")
    flags.add_argument("--seconds", type=float, default=510, help="when to stop; default: %(default)s")
    flags.add_argument("--scale", type=int, help="of the timed programs' inputs; default: 32, and 1 on sim")
    args = flags.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    # Unwinding stops the tests that are running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))

    devices, missing = find_devices(args.kzig, args.device.split(","))
    timed = in_turns((timings(device, args.scale) for device in devices), args.names)
    checked = in_turns(map(checks, devices), args.names)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        tempfile.tempdir = os.environ["TMPDIR"] = os.environ["KZIG_GLOBAL_CACHE_DIR"] = scratch
        results: Results = run_until(start + args.seconds * (TIMING_SHARE if checked else 1), timed, args.jobs)
        results |= run_until(start + args.seconds, checked, args.jobs)

    states = Counter(result.state for result in results.values())
    has_passed = not missing and states.keys() == {"passed"}
    version = execute([args.kzig, "version"], ROOT).stdout.strip()
    verdict = (
        f"**{'Passed' if has_passed else 'Failed'}.** Of {len(results)} runs, {states['failed']} failed and "
        f"{states['unfinished']} did not finish. Missing devices: {', '.join(missing) or 'none'}. "
        f"kzig {version}, {time.monotonic() - start:.0f} s with {args.jobs} jobs."
    )
    text = report(verdict, {device.name: device.description for device in devices} | missing, results)
    (args.out / "report.md").write_text(encode(text).decode(errors="replace"), encoding="utf-8")
    print(
        verdict, *(f"{name}: {reason}" for name, reason in missing.items()), f"See {args.out / 'report.md'}", sep="\n"
    )
    return 0 if has_passed else 1


if __name__ == "__main__":
    sys.exit(main())
