"""Checks the README and the pages under docs/.

examples  Each ```csim block compiles without a warning and runs, and prints the ```output block
          that comes next, if one does. A first line `// name.csim` names the model. The commands
          of a ```console block that starts with `$ ./name` print what is shown below them.
          --update rewrites those transcripts.
links     Each relative link leads to a file, and to a heading in it if it names one.
errors    docs/run-time-errors.md lists the run-time errors that exist, and no others.
"""
import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)


def run(command, folder):
    done = subprocess.run(command, cwd=folder, text=True, timeout=600,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return done.returncode, done.stdout


def difference(shown, printed):
    return "".join(difflib.unified_diff(shown.splitlines(True), printed.splitlines(True),
                                        "shown", "printed"))


def try_model(source, shown, csimc, folder):
    """What is wrong with the model, or ''."""
    named = re.match(r"// (\w+)\.csim\b", source)
    name = named[1] if named else "model"
    (folder / f"{name}.csim").write_text(source)
    status, printed = run([csimc, f"{name}.csim"], folder)
    if status != 0 or printed:
        return f"csimc gave status {status}:\n{printed}"
    status, printed = run([f"./{name}"], folder)
    if status != 0:
        return f"the model gave status {status}:\n{printed}"
    return "" if shown is None else difference(shown, printed)


def replay(transcript, folder):
    commands = re.findall(r"^\$ (.*)$", transcript, re.M)
    return "".join(f"$ {command}\n{run(['sh', '-c', command], folder)[1]}" for command in commands)


def page_examples(page, options, folder):
    text = page.read_text()
    blocks = list(BLOCK.finditer(text))
    for block, following in zip(blocks, [*blocks[1:], None]):
        fault = ""
        program = re.match(r"\$ \./(\w+)", block[2])
        if block[1] == "csim":
            shown = following[2] if following and following[1] == "output" else None
            fault = try_model(block[2], shown, options.csimc, folder)
        elif block[1] == "console" and program and (folder / program[1]).exists():
            printed = replay(block[2], folder)
            if options.update:
                page.write_text(page.read_text().replace(block[0], f"```console\n{printed}```"))
            else:
                fault = difference(block[2], printed)
        if fault:
            line = text.count("\n", 0, block.start()) + 1
            yield f"{page}:{line}: {fault}"


def examples(options):
    for page in options.pages:
        with tempfile.TemporaryDirectory() as folder:
            yield from page_examples(page, options, Path(folder))


def prose(page):
    return BLOCK.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def links(options):
    for page in options.pages:
        for link in re.findall(r"\]\(([^)\s:]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or anchor and anchor not in anchors(target):
                yield f"{page}: the link {link} leads nowhere"


def errors(options):
    page = ROOT / "docs/run-time-errors.md"
    listed = re.findall(r"^\| `([a-z-]+)` \|", page.read_text(), re.M)
    files = [file for kind in ("h", "cpp", "csim") for file in ROOT.glob(f"runtime/**/*.{kind}")]
    source = "".join(file.read_text() for file in files)
    raised = re.findall(r'\b(?:fail\w*|Error|\w*error\w*)\(\s*"([a-z]+(?:-[a-z]+)*)",', source)
    for name in sorted(set(raised) - set(listed)):
        yield f"{page}: {name} is missing"
    for name in sorted(set(listed)):
        if listed.count(name) > 1:
            yield f"{page}: {name} is listed twice"
        if f'"{name}"' not in source and f"[{name}]" not in source:
            yield f"{page}: the runtime has no error {name}"


def main():
    checks = {check.__name__: check for check in (examples, links, errors)}
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("pages", nargs="*", type=Path,
                        default=sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")]))
    parser.add_argument("--csimc", default=ROOT / "build/bin/csimc")
    parser.add_argument("--update", action="store_true")
    options = parser.parse_intermixed_args()
    faults = list(checks[options.check](options))
    sys.exit("\n".join(faults) or 0)


main()
