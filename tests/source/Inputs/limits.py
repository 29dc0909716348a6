"""Writes models at, just past and far past each of csimc's limits."""
from pathlib import Path

NESTING = 1000
INCLUDES = 64
SIZE = 4 << 20
STATES = 65535
MAIN = "int main() {}\n"


def write(name: str, text: str) -> None:
    Path(name + ".csim").write_text(text)


for side, depth in ("at", NESTING), ("past", NESTING + 1), ("far", 100_000):
    write(f"brackets-{side}", "int a = " + "(" * depth + "1" + ")" * depth + ";\n" + MAIN)
    write(f"blocks-{side}", "int main() " + "{" * depth + "}" * depth)
    write(f"ifs-{side}", "int main() {" + "if (1) " * (depth - 1) + ";}")

for number in range(1, INCLUDES + 1):
    write(f"part-{number}", f'#include "part-{number + 1}.csim"\n')
write(f"part-{INCLUDES + 1}", "")
write("depth-at", '#include "part-2.csim"\n' + MAIN)
write("depth-past", '#include "part-1.csim"\n' + MAIN)

write("size-at", (MAIN + "//").ljust(SIZE, "."))
write("size-past", (MAIN + "//").ljust(SIZE + 1, "."))
write("macros-past", '#define TEXT "' + "." * (SIZE // 4) + '"\n' + "auto a = TEXT TEXT TEXT TEXT;")

for side, states in ("at", STATES), ("past", STATES + 1):
    waits = "Delay(1);\n" * (states - 1)
    write(f"states-{side}", f"Process Long Phase 1\n{waits}Terminate; EndProcess\n{MAIN}")

write("many-errors", "int main() {\n" + "Delay(1);\n" * 1000 + "}")
