"""A seeded synthetic organisation, whose people and vocabulary keep growing with its pages."""

from itertools import accumulate
from pathlib import Path
from random import Random

from wordfreq import top_n_list

GIVEN = [
    "Anna",
    "David",
    "Elena",
    "James",
    "Laura",
    "Maria",
    "Peter",
    "Robert",
    "Sarah",
    "Thomas",
    "Priya",
    "Wen",
    "Lucia",
    "Amara",
    "Karim",
    "Jonas",
    "Hana",
    "Mateo",
    "Aiko",
    "Sigrid",
    "Rafael",
    "Daniel",
    "Niamh",
    "Henrik",
    "Samuel",
    "Olga",
    "Ivan",
    "Fatima",
    "Carlos",
    "Ingrid",
]
SYLLABLES = [
    "bar",
    "cor",
    "del",
    "fen",
    "gal",
    "kes",
    "lum",
    "mar",
    "nor",
    "sal",
    "tor",
    "vel",
    "bren",
    "has",
    "wick",
    "ston",
    "ley",
    "dor",
]
FIELDS = [
    "spectroscopy",
    "imaging",
    "modelling",
    "synthesis",
    "microscopy",
    "catalysis",
    "simulation",
    "genomics",
    "sensing",
    "robotics",
    "dynamics",
    "lithography",
    "tomography",
    "metabolism",
    "optimization",
]
SENTENCES = (
    "{a} works on {topic} with {b}, and the {w} of the {w} was {w} in {w}.",
    "The {w} for {topic} is led by {a} of {organization}, who has a {w} on the {w}.",
    "In the {w}, {a} showed that {topic} can {w} the {w} of a {w} {w}.",
    "It is a {w} that the {w} and the {w} have to {w} when there is no {w} for them.",
    "We have used {topic} in {project} to {w} the {w}, but not all of the {w} is {w}.",
    "Some of the {w} will be {w} by the {w} {w}, as they were at the {w} of the {w}.",
)
LAYOUT = (
    '<!doctype html><meta charset="utf-8"><title>{title}</title>'
    '<meta property="article:published_time" content="{year}-03-01">'
    '<nav><a href="/">Home</a> <a href="/1.html">About</a></nav><main><h1>{title}</h1>{body}'
    "<p>{links}</p></main><footer>Kept by the web office</footer>"
)
PAGES_A_TEAM = 40


class Organisation:
    """Teams of eight share a few topics. Early teams write most, and new ones keep forming."""

    def __init__(self, seed: int = 1) -> None:
        self._seed = seed
        self._words = [word for word in top_n_list("en", 60_000)[200:] if word.isalpha()]
        self._shares = list(accumulate(1 / (rank + 30) for rank in range(len(self._words))))

    def write(self, folder: Path, pages: int) -> Path:
        """Pages link as a tree, so that a crawl from index.html reaches them all."""
        folder.mkdir(parents=True, exist_ok=True)
        for number in range(pages):
            self.write_page(folder, number, pages)
        return folder

    def write_page(self, folder: Path, number: int, pages: int, edition: int = 0) -> None:
        rng = Random(f"{self._seed} {number} {edition}")
        team = int((1 + number / PAGES_A_TEAM) * rng.random() ** 1.2)
        body = "".join(
            f"<h2>On the {self._word(rng)}</h2><p>{self._paragraph(rng, team)}</p>"
            for _ in range(3)
        )
        children = range(20 * number + 1, min(20 * number + 21, pages))
        links = " ".join(f'<a href="/{child}.html">{child}</a>' for child in children)
        title, year = f"A note on the {self._word(rng)}", rng.randint(2015, 2026)
        page = LAYOUT.format(title=title, year=year, body=body, links=links)
        (folder / f"{number or 'index'}.html").write_text(page, encoding="utf-8")

    def _paragraph(self, rng: Random, team: int) -> str:
        def near() -> int:
            return team if rng.random() < 0.9 else rng.randrange(team + 1)

        sentences = []
        for sentence in rng.choices(SENTENCES, k=5):
            while "{w}" in sentence:
                sentence = sentence.replace("{w}", self._word(rng), 1)
            topic = topics_of(near())[rng.randrange(5)]
            sentences.append(
                sentence.format(
                    a=person(8 * team + rng.randrange(8)),
                    b=person(8 * near() + rng.randrange(8)),
                    topic=topic,
                    organization=f"the University of {coined(near() // 4 + 900)}",
                    project=f"Project {coined(near() + 20_000)}",
                )
            )
        return " ".join(sentences)

    def _word(self, rng: Random) -> str:
        return rng.choices(self._words, cum_weights=self._shares)[0]


def topics_of(team: int) -> list[str]:
    """Five topics, which overlap with those of the next teams."""
    first = 3 * int(team**0.8)
    return [f"{coined(n + 400).lower()} {FIELDS[n % len(FIELDS)]}" for n in range(first, first + 5)]


def person(number: int) -> str:
    return f"{GIVEN[number * 7 % len(GIVEN)]} {coined(number + len(SYLLABLES))}"


def coined(number: int) -> str:
    """A different invented word for each number."""
    syllables = []
    while number:
        number, digit = divmod(number, len(SYLLABLES))
        syllables.append(SYLLABLES[digit])
    return "".join(syllables).capitalize()
