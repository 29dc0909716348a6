"""Usage: seeds.py TARGET    fills the folder 'corpus' and writes the file 'dictionary'"""
import pathlib
import re
import runpy
import struct
import sys

ROOT = pathlib.Path(__file__).parents[2]


def contents(*patterns):
    return [path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def source():
    files = contents("samples/**/*.csim", "tests/**/*.csim", "tests/**/*.test")
    models = [re.sub(rb"(?s)/\*.*?\*/|//[^\n]*", b"", part)
              for file in files for part in re.split(rb"//--- .*\n", file)]
    names = b"".join(contents("compiler/syntax/*.cpp", "compiler/check/*", "compiler/lower/*"))
    words = re.findall(rb'"([\w:<>=&|.+*-]{2,24})"', names)
    words += [b'R"(', b')"', b"#define ", b"#undef ", b"#include <a>\n", b'# 7 "a" 1\n', b"[&]{}"]
    return [model for model in models if b"main(" in model], words


def diagram():
    post_office = runpy.run_path(str(ROOT / "tests/diagrams/Inputs/tsim.py"))["POST_OFFICE"]
    return [post_office], [b"TSIM0001", b"??/", b'\\"', b"csim"]


def journal():
    def word(value):
        return struct.pack("<Q", value)

    def text(value):
        return word(len(value)) + value

    def one(*fields):
        return word(1) + b"".join(fields)

    products = (word(0) * 4 + text(b"fifo") + one(text(b"Wait.mean"), word(0))
                + one(text(b"rates.csv"), word(0)) + one(text(b"jobs"), text(b"a\n"), text(b"1\n"))
                + one(text(b"bins")) + text(b"{}"))
    outcome = text(b"out") + text(b"err") + text(products)
    checksum = 1  # the key
    for byte in outcome:
        checksum = (checksum ^ byte) * 0x100000001B3 % 2**64
    whole = b"csim journal 1\n" + word(1) + word(checksum) + text(outcome)
    return [products, outcome, whole], [b"csim journal 1\n", word(0), word(1), word(2**64 - 1)]


def csv():
    tables = [b'Title\n\nhour;"Rate"\n0;1,5\n"a\n""b""";2,25\n', b"a\trate\r\n1\t1e3\r\n"]
    return contents("samples/*.csv") + tables, [b"rate", b"\xef\xbb\xbf", b"\xe2\x88\x92", b"1,234"]


seeds, tokens = globals()[sys.argv[1]]()
pathlib.Path("corpus").mkdir(exist_ok=True)
for number, seed in enumerate(seeds):
    pathlib.Path(f"corpus/seed-{number}").write_bytes(seed)
pathlib.Path("dictionary").write_text(
    "".join('"' + "".join(f"\\x{byte:02x}" for byte in token) + '"\n' for token in set(tokens)))
