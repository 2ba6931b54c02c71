"""How well a network does on labelled text. A name is right if its words and its kind are."""

from collections import Counter
from collections.abc import Iterable

from corder.extract.tagger.network import KINDS, SpanClassifier
from corder.extract.tagger.tag import Guess, tag
from training.batches import word_range, words_of
from training.examples import Example, Name


def report(network: SpanClassifier, examples: Iterable[Example], language: str = "en") -> str:
    wanted: Counter[str] = Counter()
    given: Counter[str] = Counter()
    right: Counter[str] = Counter()
    for example in examples:
        words = words_of(example, language)
        truth = {(word_range(name, words), name.kinds) for name in example.names}
        names = map(_as_name, tag(words, network))
        found = {(word_range(name, words), name.kinds) for name in names}
        for counts, marked in ((wanted, truth), (given, found), (right, truth & found)):
            counts.update(kinds[0] for _, kinds in marked)
    return ", ".join(f"{k} F1 {2 * right[k] / max(wanted[k] + given[k], 1):.3f}" for k in KINDS[1:])


def _as_name(guess: Guess) -> Name:
    chances = (guess.person, guess.organization, guess.location, guess.other)
    _, kind = max(zip((1 - sum(chances), *chances), KINDS, strict=True))
    return Name(guess.start, guess.end, (kind,))
