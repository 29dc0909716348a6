"""Writes models that would take csimc endless time or memory if it had no limits."""
from pathlib import Path

MAIN = "int main() {}\n"
FAR = 100_000


def write(name, text):
    Path(name + ".csim").write_text(text + "\n" + MAIN)


def in_phase(statements):
    return f"Process P Phase A\n{statements}\nTerminate; EndProcess"


def quadrupling(first, times):
    macros = (f"#define A{i + 1} A{i} A{i} A{i} A{i}\n" for i in range(times))
    return f"#define A0 {first}\n{''.join(macros)}int table[] = {{A{times}}};"


write("macros-modest", quadrupling("1,", 8))
write("macros-nothing", quadrupling("", 30))
# Only the preprocessor knows whether these are expanded.
write("macros-output", "#if 1\n" + quadrupling('"' + "x" * 100 + '"', 30) + "\n#endif")
write("macros-time", "#if 1\n" + quadrupling("", 30) + "\n#endif")
write("macros-unused", quadrupling("", 30).replace("{A30}", "{1}") + """
#define DROP(x)
#define OWN(A30) A30
#define LOOP LOOP
DROP(A30) OWN(int) LOOP;
#if 0
A30
#endif""")
write("macros-memory", "#define D(x) x x x x\n" + "D(" * 30 + "y" + ")" * 30)

Path("cycle.h").write_text('#include "cycle.h"\n' * 2)
write("header-cycle", '#include "cycle.h"')

write("brackets", "int a = " + "(" * FAR)
for name, opening in ("blocks", "{"), ("ifs", "if (1) "), ("else-ifs", "if (1); else "):
    write(name, in_phase(opening * FAR + ";" + "}" * opening.count("{") * FAR))
write("cases", in_phase("switch (1) {" + "".join(f"case {i}: " for i in range(FAR)) + ";}"))

for side, extra in ("at", 0), ("past", 1):
    depth = 1000 + extra
    # 1,024 times 32 KiB, which leave nothing.
    body = "DROP(" + "x" * (32 * 1024 - len("DROP()")) + ")"
    uses = "BIG " * 1024 + "ONE" * extra
    write(f"macros-{side}", f"#define DROP(x)\n#define ONE ;\n#define BIG {body}\n{uses}")
    write(f"choices-{side}", in_phase(f"if (1) Next({'1 ? ' * depth}A{' : A' * depth});"))
    types = range(65535 + extra)
    write(f"types-{side}", "".join(f"Process P{i} Phase 1 Terminate; EndProcess\n" for i in types))
