#!/usr/bin/env python3
"""Runs a WASI program under Wasmtime, as qemu-user runs one for another CPU. Usage: wasi.py PROGRAM [ARGUMENT...]"""

import sys

import wasmtime


def main() -> int:
    engine = wasmtime.Engine()
    system = wasmtime.WasiConfig()
    system.argv = sys.argv[1:]
    system.inherit_stdout()
    system.inherit_stderr()
    store = wasmtime.Store(engine)
    store.set_wasi(system)
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    start = linker.instantiate(store, wasmtime.Module.from_file(engine, sys.argv[1])).exports(store)["_start"]
    assert isinstance(start, wasmtime.Func)
    try:
        start(store)
    except wasmtime.ExitTrap as ending:
        return ending.code
    return 0


if __name__ == "__main__":
    sys.exit(main())
