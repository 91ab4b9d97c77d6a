#!/usr/bin/env python3
"""Stands in for mspdebug with a probe: it is the real mspdebug on its simulator, with the UART on a FIFO."""

import os
import re
import sys
from pathlib import Path

folder = Path(sys.argv[0]).parent
with open(folder / "calls", "a") as calls:
    print(*sys.argv[1:], file=calls)
if (folder / "unplugged").exists():
    sys.exit("usbutil: unable to find a device matching 0451:f432")

(folder / "setup").write_text("""mw 0x20c 02
simio add timer coarse
simio config coarse base 0x1c0
simio config coarse irq0 14
simio add timer fine
simio config fine base 0x1a0
simio add tracer uart
simio config uart verbose
""")
reader, writer = os.pipe()
if os.fork():
    os.dup2(writer, 1)
    os.execv(os.environ["REAL_MSPDEBUG"], ["mspdebug", "-q", "-C", str(folder / "setup"), "sim"])

os.close(writer)
uart = os.open(folder / "uart", os.O_WRONLY)
pending = b""
while more := os.read(reader, 1 << 16):
    pending += more
    end = len(pending) if pending.endswith(b"(mspdebug) ") else pending.rfind(b"\n") + 1
    text, pending = pending[:end], pending[end:]
    os.write(uart, bytes(int(byte, 16) for byte in re.findall(rb"write.w => 0x01fe 0x(\w+)", text)))
    os.write(1, re.sub(rb"(?m)^ *\d+: (read|write|irq|system).*\n", b"", text))
