"""A run's summary, in words."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from textwrap import shorten

from corder.api.network import Network
from corder.base.entities import TYPES
from corder.base.settings import FieldUse
from corder.cli.output import quoted
from corder.pipeline.summary import RunSummary, SkippedDocuments
from corder.text.wordlists import supported_languages

_REASONS_SHOWN = 8
_LONGEST_LIST = 200
_REASONS = {"name": "", "values": " (by its values)", "setting": " (by your setting)"}


def describe(summary: RunSummary) -> Iterator[str]:
    for source in summary.sources:
        changes = f"{source.added:,} new, {source.changed:,} changed, {source.removed:,} removed"
        yield f"{source.source}: {changes}."
    yield f"Read {counted(summary.documents, 'document')} ({counted(summary.words, 'word')})."
    yield from describe_languages(summary.languages)
    yield from describe_skipped(summary.skipped)
    yield from summary.notes
    yield from describe_warnings(summary)
    found = f"{describe_types(summary.types)}, with {counted(summary.relations, 'tie')}"
    yield f"Found {found}, in {summary.seconds:.1f} s."
    if not summary.relations:
        yield (
            "The network is empty of ties: no two names or topics stand near each other in this "
            "text. Add more documents, or give known names with --people."
        )


def describe_languages(words: Mapping[str, int]) -> Iterator[str]:
    """Nothing for a site that is all in English."""
    if words.keys() - {"en"}:
        shares = (f"{code} {count / sum(words.values()):.1%}" for code, count in words.items())
        yield f"Languages, by words: {', '.join(shares)}."
    if others := [code for code in words if code not in supported_languages()]:
        yield (
            f"Documents in {', '.join(others)} can be searched, but give only listed and very "
            "likely names, and no topics. List yours with --people and --topics."
        )


def describe_warnings(summary: RunSummary) -> list[str]:
    return [f"Warning: {warning}" for warning in summary.warnings]


def describe_types(types: Mapping[str, int]) -> str:
    *most, last = (counted(count, type) for type, count in types.items())
    return f"{', '.join(most)} and {last}"


def describe_skipped(skipped: Sequence[SkippedDocuments]) -> Iterator[str]:
    for group in skipped[:_REASONS_SHOWN]:
        such_as = "such as " if group.count > 1 else ""
        yield f"Skipped {group.count:,}: {group.reason} ({such_as}{group.keys[0][:120]})."
    if rest := sum(group.count for group in skipped[_REASONS_SHOWN:]):
        yield f"Skipped {rest:,} for other reasons, which `corder status --format json` lists."


def counted(number: int, noun: str) -> str:
    plural = TYPES[noun].plural if noun in TYPES else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def invocation(network: Network) -> str:
    """How to call corder on this project from the current folder."""
    folder, here = network.project.folder, Path.cwd().resolve()
    path = folder.relative_to(here) if folder.is_relative_to(here) else folder
    program = "corder" if shutil.which("corder") else quoted(sys.argv[0])
    return program if folder == here else f"{program} -C {quoted(str(path))}"


def describe_fields(fields: Sequence[FieldUse]) -> list[str]:
    """A line for each kind of field, with the most used fields first."""
    by_kind = defaultdict(list)
    for use in sorted(fields, key=lambda use: -use.records):
        by_kind[use.kind].append(use.field + _REASONS[use.by] * (use.kind != "text"))
    lines = (
        f"  {kind:14}{shorten(', '.join(names), _LONGEST_LIST, placeholder=' …')}"
        for kind, names in sorted(by_kind.items())
    )
    return ["Fields were read as follows. [[fields]] in corder.toml corrects that.", *lines]
