#!/usr/bin/env python3
"""Print a CUDA program that does the same as the one on standard input, but is spelled otherwise.

Its variables are renamed, its lines are joined, and unused declarations are appended.
"""

import re
import sys

TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | (?P<include> ^[ \t]*\#[ \t]*include[^\n]* )
    | (?P<string> "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])*' )
    | (?P<number> \.?\d[\w.']* )
    | (?P<word> [A-Za-z_]\w* )
    | (?P<other> \\\n | . )
""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
DECLARED = re.compile(
    r"\b(?:bool|char|short|int|long|unsigned|float|double|size_t|auto|[a-z]+[234])"
    r"[ *&]+([a-z]\w*)\s*[=;,)\[]"
)
# Members, functions and scenarios may also be named in a header, which is not respelled.
KEPT = re.compile(r"(?:\.|->|::|SCENARIO\()(\w+)|(\w+)(?:\(|<|::)")
KEYWORDS = {"char", "short", "int", "long", "double", "unsigned", "const", "volatile"}
UNUSED = """
struct Unused { int x; };
union UnusedUnion { float2 pair; int2 other; };
__device__ inline int unused_function(int2 *pairs) { if (!pairs) return 0; return pairs->x; }
"""


def renamed(text: str) -> str:
    code = "".join(
        token[0]
        for token in TOKEN.finditer(text)
        if token.lastgroup not in ("comment", "string", "include")
    )
    kept = KEYWORDS | {name for names in KEPT.findall(code) for name in names}
    names = {
        name: f"renamed{number}"
        for number, name in enumerate(sorted(set(DECLARED.findall(code)) - kept))
    }
    return "".join(
        " " if token.lastgroup == "comment" else names.get(token[0], token[0])
        for token in TOKEN.finditer(text)
    )


def joined(text: str) -> str:
    """Directives keep their own lines."""
    lines = text.replace("\\\n", " ").splitlines()
    return "".join(
        f"\n{line}\n" if line.lstrip().startswith("#") else f"{line.strip()} "
        for line in lines
    )


print(joined(renamed(sys.stdin.read())), UNUSED)
