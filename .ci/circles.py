"""List the Rust source files that import each other in a circle, and fail if there are any.

A file imports another when it names something that the other defines. A re-export only passes a
name on, so it is followed to the defining file, and is not an import itself.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

NOT_CODE = re.compile(r"""//[^\n]*|r(#*)".*?"\1|'(?:\\.|[^\\'])'|"(?:\\.|[^\\"])*\"""", re.DOTALL)
USE = re.compile(r"(pub(?:\([^)]*\))? )?\buse ([^;]+);")


def paths(tree: str) -> Iterator[tuple[Module, str]]:
    """Each path in a `use` tree, with the name that it brings into scope."""
    stack: list[list[str]] = [[]]
    path: list[str] = []
    for token in [*re.findall(r"\w+ as \w+|\w+|[{},*]", tree), ","]:
        if token == "{":
            stack.append(stack[-1] + path)
        elif token in ",}":
            if path:
                last, _, alias = path[-1].partition(" as ")
                whole = stack[-1] + path[:-1] + ([] if last == "self" else [last])
                yield tuple(whole), alias or whole[-1]
            if token == "}":
                stack.pop()
        else:
            path = [*path, token]
            continue
        path = []


class Crate:
    def __init__(self, source: Path) -> None:
        self.files: dict[Module, Path] = {}
        self.code: dict[Module, str] = {}
        for file in sorted(source.rglob("*.rs")):
            parts = file.relative_to(source).with_suffix("").parts
            module = parts[:-1] if parts[-1] in ("mod", "lib", "main") else parts
            code = NOT_CODE.sub("", file.read_text(encoding="utf-8"))
            self.files[module] = file
            self.code[module] = re.split(r"#\[cfg\(test\)\]\s*mod \w+ \{", code)[0]
        self.uses = {
            module: [
                (bool(public), *used) for public, tree in USE.findall(code) for used in paths(tree)
            ]
            for module, code in self.code.items()
        }

    def defining(self, module: Module, path: Module) -> Module | None:
        """The module that defines what `path` names in `module`, if it is in this crate."""
        if path[0] not in ("crate", "super", "self") and (*module, path[0]) not in self.files:
            return None
        for part in path:
            if part == "crate":
                module = ()
            elif part == "super":
                module = module[:-1]
            elif (*module, part) in self.files:
                module = (*module, part)
            elif part != "self":
                return self.behind(module, part)
        return module

    def behind(self, module: Module, name: str) -> Module | None:
        for _, path, alias in self.uses[module]:
            if alias == name:
                return self.defining(module, path)
            is_module = alias == "*" and path[-2].islower()
            globbed = self.defining(module, path[:-1]) if is_module else None
            if globbed is not None and re.search(
                rf"\b(struct|enum|fn|trait|type|const) {name}\b", self.code[globbed]
            ):
                return globbed
        return module

    def imports(self, module: Module) -> set[Module]:
        body = USE.sub("", self.code[module])
        named = [path for public, path, _ in self.uses[module] if not public]
        named += [
            tuple(path.split("::")) for path in re.findall(r"(?<![\w:$])[a-z_]\w*(?:::\w+)+", body)
        ]
        found = (self.defining(module, path) for path in named)
        return {other for other in found if other is not None and other != module}

    def circles(self) -> Iterator[list[str]]:
        """For each set of files that all reach each other, a line for each file."""
        imports = {module: self.imports(module) for module in self.files}
        reach = {module: set(direct) for module, direct in imports.items()}
        for through, onward in reach.items():
            for reached in reach.values():
                if through in reached:
                    reached |= onward
        circles = {
            frozenset(other for other in reach[module] if module in reach[other])
            for module in reach
        }
        for circle in sorted(sorted(circle) for circle in circles if circle):
            yield [
                f"{self.files[module]} imports "
                + ", ".join(
                    "::".join(other) or "the root" for other in circle if other in imports[module]
                )
                for module in circle
            ]


def main() -> int:
    sources = [Path(crate, "src") for crate in sys.argv[1:]] or sorted(Path("crates").glob("*/src"))
    circles = [circle for source in sources for circle in Crate(source).circles()]
    for circle in circles:
        print(*circle, sep="\n", end="\n\n")
    return 1 if circles else 0


if __name__ == "__main__":
    sys.exit(main())
