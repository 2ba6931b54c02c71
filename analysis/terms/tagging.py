"""Parts of speech from spaCy, for as few sentences as will do."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from corder.base.packing import fingerprint
from corder.extract.english import English
from corder.text.sentences import TOKEN

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

TagCache = Callable[[Sequence[str], Callable[[Sequence[str]], Sequence[str]]], Sequence[str]]
SAMPLE_WORDS = 40_000
"""A word that matters to a large collection stands in a sample of this size many times."""

_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


class Tagger:
    """With `sample`, spaCy reads that many words. Any other takes its most frequent tag."""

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
        """Chosen by hash, so that new articles move the sample little."""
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
