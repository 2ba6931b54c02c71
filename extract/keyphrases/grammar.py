"""Asking spaCy's tagger whether a phrase is a noun phrase where the site uses it."""

import re
from collections.abc import Sequence

from corder.extract.english import English
from corder.extract.resolution.keys import singular
from corder.extract.site_stats import SiteStats
from corder.text.wordlists import zipf

_CONTEXTS = 2
_WORDS_EITHER_SIDE = 3
_QUESTION = "noun phrase?"
_NOUN_ENDING = re.compile(r"...(?:[ts]ion|ity|[ae]nc[ey]|ism|sis|ics|ness|[gp]h?y|try|ure)$")
_NOUNS = ("NN", "NNS", "NNP", "NNPS")
_MODIFIERS = (*_NOUNS, "JJ", "VBN", "VBG", "VBD", "FW")


def noun_phrases(phrases: Sequence[str], site: SiteStats, english: English) -> set[str]:
    """Those that are plainly noun phrases, or that the tagger reads so in one of their samples."""
    confirmed = set(filter(_can_only_be_a_noun, phrases))
    for turn in range(_CONTEXTS):
        samples = site.samples([p for p in phrases if p not in confirmed], turn + 1)
        asked = [phrase for phrase, contexts in samples.items() if len(contexts) > turn]
        questions = [_question(phrase, samples[phrase][turn]) for phrase in asked]
        answers = site.cached_tags(questions, lambda new: _answer(new, english))
        confirmed.update(phrase for phrase, yes in zip(asked, answers, strict=True) if yes)
    return confirmed


def _can_only_be_a_noun(phrase: str) -> bool:
    """Most phrases end in a plain noun and open with no verb, which spares the slow tagger."""
    *modifiers, head = phrase.lower().split()
    if head.endswith("ing") and not modifiers:
        # The tagger takes "checkpointing" for a verb. Its usage on the site says better.
        return True
    if modifiers and _may_be_verb(modifiers[0]):
        return False
    noun = singular(head)
    counted = not _may_be_verb(noun) and zipf(f"{noun}s") > max(zipf(noun) - 1, 2)
    return counted or bool(_NOUN_ENDING.search(noun))


def _may_be_verb(word: str) -> bool:
    base = singular(word)
    stems = (base, base.removesuffix("e"), base + base[-1])
    as_verb = max(zipf(f"{stem}ing") for stem in stems)
    return word.endswith(("ing", "ed")) or as_verb > max(zipf(base) - 1.3, 0)


def _question(phrase: str, context: str) -> str:
    """The words before the phrase, the phrase and the words after it, parted by tabs."""
    context = " ".join(context.split())
    found = re.search(r"\b" + r"\W".join(re.findall(r"\w+", phrase)) + r"\w*", context, re.I)
    if not found:
        return f"{_QUESTION}\tabout\t{phrase}\t."
    before = context[: found.start()].split()[-_WORDS_EITHER_SIDE:]
    after = context[found.end() :].split()[: _WORDS_EITHER_SIDE - 1]
    return "\t".join((_QUESTION, " ".join(before), found[0], " ".join(after)))


def _answer(questions: Sequence[str], english: English) -> list[str]:
    if not questions:
        return []
    model = english.load()
    parts = [question.split("\t")[1:] for question in questions]
    docs = model.pipe(" ".join(part).strip() for part in parts)
    answers = []
    for (before, phrase, _), doc in zip(parts, docs, strict=True):
        start = len(before) + bool(before)
        tokens = [token for token in doc if start <= token.idx < start + len(phrase)]
        answers.append("yes" * is_noun_phrase([(token.text, token.tag_) for token in tokens]))
    return answers


def is_noun_phrase(tagged: Sequence[tuple[str, str]]) -> bool:
    """Given words and their Penn Treebank tags: whether they are modifiers and then a noun."""
    if not tagged or tagged[-1][1] not in _NOUNS:
        return False
    words = ["", *(word for word, _ in tagged)]
    return all(
        tag in _MODIFIERS or {"-", "situ"} & set(words[at : at + 3])
        for at, (_, tag) in enumerate(tagged[:-1])
    )
