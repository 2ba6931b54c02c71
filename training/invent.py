"""Invented lines from grammar.txt, and labelled text with other names swapped in."""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from random import Random
from string import ascii_uppercase

from training.examples import Example, Name, join

# Faker's locales whose names are written in Latin letters.
_LOCALES = """az_AZ cs_CZ da_DK de_AT de_DE en en_GB en_IE en_IN en_KE en_NZ en_PK en_US es_ES es_MX
    et_EE fi_FI fr_BE fr_DZ fr_FR hr_HR hu_HU id_ID it_IT nl_NL no_NO pt_BR ro_RO sk_SK sl_SI sv_SE
    tr_TR yo_NG"""
_SLOT = re.compile(r"\{(\w+)\}")
_RULE = re.compile(r"\[(\w+) ?(\w*)\]")


class Inventor:
    def __init__(self, labelled: Iterable[Example], random: Random) -> None:
        self._random = random
        self._rules, self._kinds = read_grammar()
        self._known = _names_by_kind(labelled)
        self._cultures = [*_faker_names(), *[_parts_of(self._known["person"])] * 10]
        self._rules |= {
            "place": [p for p in self._known["location"] if p.istitle() and p.count(" ") < 2],
            "initial": list(ascii_uppercase),
            "number": [str(number) for number in range(1, 200)],
            "year": [str(year) for year in range(1950, 2030)],
        }

    def page(self) -> Example:
        """A few invented lines: sometimes all of one shape, as in a list."""
        shapes = self._random.choices(self._rules["line"], k=self._random.choice((1, 1, 2, 4, 8)))
        if self._random.random() < 0.2:
            shapes = shapes[:1] * len(shapes)
        return join(map(self._expand, shapes), "\n")

    def swap_names(self, example: Example, share: float) -> Example:
        """The same text with about this share of its names replaced, each by one of its kind."""
        parts = []
        swaps: dict[str, str] = {}
        at = 0
        for name in example.names:
            old = example.text[name.start : name.end]
            if old not in swaps:
                swap = len(name.kinds) == 1 and old[0].isupper() and self._random.random() < share
                swaps[old] = self._another(old, name.kinds[0]) if swap else old
            parts.append(Example(example.text[at : name.start], (), example.rest))
            parts.append(Example(swaps[old], (Name(0, len(swaps[old]), name.kinds),)))
            at = name.end
        return join([*parts, Example(example.text[at:], (), example.rest)], "")

    def _another(self, old: str, kind: str) -> str:
        if kind == "person":
            return self._fill(
                "person" if " " in old else self._random.choice(("last", "given"))
            ).text
        if kind == "organization" and self._random.random() < 0.4:
            return self._fill("org").text
        # One-word "other" names are mostly adjectives ("German"), which a title cannot replace.
        if kind == "other" and " " not in old:
            return old
        return self._random.choice(self._known[kind])

    def _expand(self, shape: str) -> Example:
        parts = _SLOT.split(shape)
        return join((self._fill(p) if at % 2 else Example(p, ()) for at, p in enumerate(parts)), "")

    def _fill(self, rule: str) -> Example:
        if rule == "FAMILY":
            return Example(self._fill("family").text.upper(), ())
        if rule in ("given", "family"):
            return Example(self._random.choice(self._random.choice(self._cultures)[rule]), ())
        filled = self._expand(self._random.choice(self._rules[rule]))
        if kind := self._kinds.get(rule):
            return Example(filled.text, (Name(0, len(filled.text), (kind,)),))
        return filled


def read_grammar() -> tuple[dict[str, list[str]], dict[str, str]]:
    """Each rule's choices, and the kind of name that it makes, if any."""
    rules: dict[str, list[str]] = {}
    kinds: dict[str, str] = {}
    for line in Path(__file__).with_name("grammar.txt").read_text("utf-8").splitlines():
        if heading := _RULE.fullmatch(line):
            choices = rules[heading[1]] = []
            kinds[heading[1]] = heading[2]
        elif line and not line.startswith("#"):
            choices += line.replace(r"\n", "\n").split(" | ")
    return rules, kinds


def _names_by_kind(examples: Iterable[Example]) -> dict[str, list[str]]:
    found: dict[str, set[str]] = {}
    for example in examples:
        for name in example.names:
            if len(name.kinds) == 1 and example.text[name.start].isupper():
                found.setdefault(name.kinds[0], set()).add(example.text[name.start : name.end])
    return {kind: sorted(names) for kind, names in found.items()}


def _parts_of(people: list[str]) -> dict[str, list[str]]:
    pairs = [
        name.split() for name in people if re.fullmatch(r"\w\w+ \w\w+", name) and name.istitle()
    ]
    return {"given": [given for given, _ in pairs], "family": [family for _, family in pairs]}


def _faker_names() -> list[dict[str, list[str]]]:
    def names(locale: str, given: str, family: str) -> dict[str, list[str]]:
        provider = import_module(f"faker.providers.person.{locale}").Provider
        return {
            "given": sorted(getattr(provider, given)),
            "family": sorted(getattr(provider, family)),
        }

    latin = [names(locale, "first_names", "last_names") for locale in _LOCALES.split()]
    asian = [
        names(locale, "first_romanized_names", "last_romanized_names")
        for locale in ("zh_CN", "ja_JP")
    ]
    # Faker has few Chinese given names. Most are two syllables, as are two family names joined.
    syllables = asian[0]["family"]
    joined = [a + b.lower() for a in syllables for b in syllables]
    return [*latin, *asian, *[{"given": joined, "family": syllables}] * 2]
