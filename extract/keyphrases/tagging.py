"""Parts of speech from spaCy, for as few texts as will do. The model loads only on first need."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING

from corder.base.downloads import spacy_model
from corder.base.packing import fingerprint
from corder.base.progress import Progress
from corder.base.project import Project
from corder.extract.site_stats import TagCache
from corder.text.words import TOKEN

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_COMPONENTS = ("tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner")
TAGGER = ("tok2vec", "tagger")
"""Enough for `token.tag_`. `token.pos_` needs "attribute_ruler" too."""
_loading = Lock()

SAMPLE_WORDS = 40_000
"""A word that matters to a large collection stands in a sample of this size many times."""

_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


@dataclass(frozen=True)
class English:
    """Loads spaCy's English model. The project says how to download it, should it be missing."""

    project: Project | None
    progress: Progress

    def load(self, components: tuple[str, ...] = TAGGER) -> "Language":
        with _loading:
            return _load(spacy_model(self.progress, self.project), components)


@cache
def _load(model: str, components: tuple[str, ...]) -> "Language":
    import spacy

    return spacy.load(model, exclude=[name for name in _COMPONENTS if name not in components])


class Tagger:
    """Tags parts of speech. With `sample`, words beyond that many take their most frequent tag."""

    def __init__(self, english: English, cache: TagCache, sample: int | None = None) -> None:
        self._english, self._cache, self._sample = english, cache, sample

    def tag(self, sentences: Iterable[str]) -> dict[str, list[str]]:
        """Penn tags, one for each `TOKEN`."""
        tokens = {text: TOKEN.findall(text) for text in sorted(set(sentences), key=fingerprint)}
        sample = list(self._chosen(tokens))
        tags = dict(zip(sample, map(str.split, self._cache(sample, self._ask)), strict=True))
        if rest := tokens.keys() - tags.keys():
            usual = _usual_tags((tokens[text], tagged) for text, tagged in tags.items())
            tags |= {text: [usual.get(w) or _guess(w) for w in tokens[text]] for text in rest}
        return tags

    def _chosen(self, tokens: Mapping[str, Sequence[str]]) -> Iterable[str]:
        """The sentences of the sample, chosen by hash so that new articles move it little."""
        words = 0
        for text, sentence in tokens.items():
            if self._sample is not None and (words := words + len(sentence)) > self._sample:
                return
            yield text

    def _ask(self, texts: Sequence[str]) -> list[str]:
        tags = []
        with self._english.progress.task("Finding nouns", len(texts)) as advance:
            model = self._english.load()
            for doc in model.pipe((as_doc(model, TOKEN.findall(t)) for t in texts), batch_size=32):
                tags.append(" ".join(token.tag_ or "XX" for token in doc))
                advance(1)
        return tags


def as_doc(english: "Language", words: Sequence[str]) -> "Doc":
    from spacy.tokens import Doc

    return Doc(english.vocab, [word.translate(_PLAIN_QUOTES) for word in words])


def _usual_tags(tagged: Iterable[tuple[Sequence[str], Sequence[str]]]) -> dict[str, str]:
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for words, tags in tagged:
        for word, tag in zip(words, tags, strict=True):
            counts[word][tag] += 1
    return {word: tags.most_common(1)[0][0] for word, tags in counts.items()}


def _guess(word: str) -> str:
    return "NNP" if word[0].isupper() else "CD" if word[0].isdigit() else "XX"
