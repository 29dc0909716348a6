"""Writes Tiny Simulator diagrams. Usage: tsim.py FILE    writes the post office"""
import struct
import sys

TERMINATE, GENERATE, ADVANCE, QUEUE = 3, 5, 6, 7


def block(kind, title, x=0, y=0, duration=1, spread=0):
    head = struct.pack("<HiiI", kind, x, y, len(title)) + title.encode("latin-1")
    return head if kind == TERMINATE else head + struct.pack("<II", duration, spread)


def connection(source, target, weight=1):
    return struct.pack("<HiiIIII", 4, 0, 0, 0, round(weight * 1e9), source, target)


def diagram(blocks, connections=()):
    return b"TSIM0001" + b"".join(blocks) + b"\0\0" + b"".join(connections) + b"\0\0"


POST_OFFICE = diagram(
    [block(GENERATE, "Straße", 0, 60, 4, 3), block(ADVANCE, "Forms", 130, 0, 10, 5),
     block(QUEUE, "Counter", 260, 60, 3, 2), block(TERMINATE, "Exit", 390, 60)],
    [connection(1, 2, 0.5), connection(1, 3, 1.5), connection(2, 3), connection(3, 4)])

if __name__ == "__main__":
    with open(sys.argv[1], "wb") as file:
        file.write(POST_OFFICE)
