"""Holds the JSON Schemas to the loader. Arguments: the project's folder and the program."""

import copy
import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator  # type: ignore

ROOT, CUTOR = Path(sys.argv[1]), sys.argv[2]
Place = tuple[Any, ...]


def read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


LESSON = read(ROOT / "assets/schema/lesson.schema.json")
COURSE = read(ROOT / "assets/schema/course.schema.json")
EVERY_KEY = read(ROOT / "tests/author/every-key.json")


def walk(node: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    yield place, node
    if isinstance(node, (dict, list)):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from walk(node[key], (*place, key))


def keys_of(schema: Any) -> set[str]:
    return {place[-1] for place, _ in walk(schema) if place[-2:-1] == ("properties",)}


def in_source(pattern: str, *globs: str) -> set[str]:
    """The string literals within whatever the pattern matches."""
    files = [file for glob in globs for file in ROOT.glob(glob)]
    code = "".join(file.read_text(encoding="utf-8") for file in files)
    parts = re.findall(pattern, code, re.DOTALL)
    return {word for part in parts for word in re.findall(r'"([^"]+)"', part)}


def same(what: str, left: set[str], right: set[str]) -> None:
    assert left == right, f"{what} differ in {sorted(left ^ right)}"


def check_names() -> None:
    known = in_source(r"reader_object\([^;]*?\{[^;]*?NULL\}", "src/course/*.c")
    known |= in_source(
        r"(?:reader_only_keys|words_add_all)\([^;]*;",
        "checker/judge/cases.c",
        "checker/judge/parse_*.c",
        "checker/judge/timing/plan.c",
    )
    costs = in_source(r"cost_fields\[\w+\] = .*?\};", "checker/report/launch.c")
    known |= {f"max_{cost}" for cost in costs} | {"comment"}
    same("the keys", known, keys_of(LESSON) | keys_of(COURSE))
    for name, pattern, file in [
        ("feature", r"launch_use_names\[\w+\] = .*?\};", "checker/report/launch.c"),
        ("kind", r"kind_names\[\w*\] = .*?\};", "checker/report/finding.c"),
        ("type", r'\{"[^"]+", \d, VALUE_', "checker/judge/value.c"),
    ]:
        same(name, in_source(pattern, file), set(LESSON["definitions"][name]["enum"]))
    used = {place[-1] for place, _ in walk(EVERY_KEY) if place}
    same(
        "every-key.json and the schema",
        keys_of(LESSON),
        keys_of(LESSON) & used | {"id", "sources"},
    )


def changed(place: Place, value: Any) -> Any:
    """The lesson with another value there, or with none."""
    lesson = parent = copy.deepcopy(EVERY_KEY)
    for key in place[:-1]:
        parent = parent[key]
    if value is None:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return lesson


def variants() -> Iterator[tuple[str, Any]]:
    yield "unchanged", EVERY_KEY
    for place, node in walk(EVERY_KEY):
        if isinstance(node, dict):
            yield f"unknown key in {place}", changed((*place, "unheard_of"), 1)
        if not place or place[-1] in ("comment", "$schema"):
            continue
        yield f"object at {place}", changed(place, {"x": 1})
        yield (
            f"other type at {place}",
            changed(place, 7 if isinstance(node, str) else "x"),
        )
        # Without one of these, other keys no longer fit, which a schema cannot tell.
        if (
            isinstance(place[-1], str)
            and "data" not in place[-2:]
            and "expect" not in place[-2:]
        ):
            yield f"without {place}", changed(place, None)


def check_variants() -> None:
    cases = list(variants())
    for folder in ("lessons", "exercises", "kernels"):
        Path("course", folder).mkdir(parents=True)
    Path("files").mkdir()
    for name in ("demo.cu", "solution.cu", "naive.cu", "baseline.cu", "reference.c"):
        Path("files", name).touch()
    Path("files/data").mkdir()
    Path("files/data/in").touch()
    for number, (_, lesson) in enumerate(cases):
        Path(f"course/lessons/v{number}.json").write_text(
            json.dumps(lesson), encoding="utf-8"
        )
        Path(f"course/exercises/v{number}.cu").touch()
        shutil.copytree("files", f"course/kernels/v{number}")
    command = [CUTOR, "lesson", "lint", "--course", "course"]
    told = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    refused = {int(number) for number in re.findall(r"/v(\d+)\.json:", told)}
    assert 0 not in refused and refused, told[:2000]
    validator = Draft7Validator(LESSON)
    disputed = [
        f"{name}: the loader {'refuses' if number in refused else 'takes'} it"
        for number, (name, lesson) in enumerate(cases)
        if validator.is_valid(lesson) == (number in refused)
    ]
    assert not disputed, "\n".join(disputed)


def check_shipped() -> None:
    files = [
        *ROOT.glob("lessons/*.json"),
        *ROOT.glob("tests/example-course/lessons/*.json"),
    ]
    for file in [*files, ROOT / "assets/new-lesson/lesson.json"]:
        Draft7Validator(COURSE if file.name == "course.json" else LESSON).validate(
            read(file)
        )


Draft7Validator.check_schema(LESSON)
Draft7Validator.check_schema(COURSE)
{"names": check_names, "variants": check_variants, "shipped": check_shipped}[
    sys.argv[3]
]()
