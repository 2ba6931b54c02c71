"""Parts of speech from spaCy, for as few sentences as will do."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from corder.analysis.terms.sentences import TOKEN
from corder.base.packing import fingerprint
from corder.base.progress import Progress
from corder.extract.english import load_english

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

SAMPLE_WORDS = 40_000
"""A word that matters to a large collection stands in a sample of this size many times."""

_PLAIN_QUOTES = str.maketrans("“”‘’", "\"\"''")


class Tagger:
    """Given the tags that an earlier run kept, by fingerprint of the sentence.

    With `sample`, spaCy reads that many words, and in the other sentences each word takes the tag
    that it had most often.
    """

    def __init__(
        self, progress: Progress, known: Mapping[int, str] | None = None, sample: int | None = None
    ) -> None:
        self._progress, self._known, self._sample = progress, known or {}, sample
        self.kept: dict[int, str] = {}
        """spaCy's tags for the sentences that were asked about."""

    def tag(self, sentences: Iterable[str]) -> dict[str, list[str]]:
        """Penn tags, one for each `TOKEN`."""
        tokens = {text: TOKEN.findall(text) for text in sorted(set(sentences), key=fingerprint)}
        sample = {fingerprint(text): text for text in self._chosen(tokens)}
        unknown = [key for key in sample if key not in self._known]
        learned = dict(zip(unknown, self._ask([tokens[sample[k]] for k in unknown]), strict=True))
        self.kept = {key: learned.get(key) or self._known[key] for key in sample}
        tags = {text: self.kept[key].split() for key, text in sample.items()}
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

    def _ask(self, sentences: Sequence[Sequence[str]]) -> Iterable[str]:
        if not sentences:
            return
        with self._progress.task("Finding nouns", len(sentences)) as advance:
            english = load_english(self._progress)
            for doc in english.pipe((as_doc(english, words) for words in sentences), batch_size=32):
                yield " ".join(token.tag_ or "XX" for token in doc)
                advance(1)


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
