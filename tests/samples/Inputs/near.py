"""Usage: near.py PERCENT 'LABEL=VALUE'...

Finds the last line of standard input that starts with each label, and checks that every number
behind the label is within that many percent of the value.
"""
import sys

lines = [line.strip() for line in sys.stdin]
tolerance = float(sys.argv[1]) / 100
for claim in sys.argv[2:]:
    label, value = claim.split("=")
    rows = [line.removeprefix(label) for line in lines if line.startswith(label + " ")]
    assert rows, f"no line starts with '{label}'"
    for number in rows[-1].split():
        assert abs(float(number) - float(value)) <= tolerance * float(value), (claim, number)
