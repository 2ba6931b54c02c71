"""Write invented news to a JSON Lines file. The same arguments give the same file."""

import argparse
import json
from collections.abc import Iterator
from itertools import accumulate, product
from pathlib import Path
from random import Random

from wordfreq import top_n_list

SUBJECT = "Halden Motors Inc"
SYLLABLES = ["bar", "cor", "del", "fen", "gal", "kes", "lum", "mar", "nor", "sal", "tor", "vel"]
TRADES = ["Systems Inc", "Energy Corp", "Freight Ltd", "Foods Inc", "Holdings Plc"]
GIVEN = ["Anna", "David", "Elena", "James", "Laura", "Maria", "Peter", "Robert", "Sarah", "Thomas"]
ABOUT = [
    "{company} said on Tuesday that sales of its {own} rose {n} pct, helped by the {word} {word}.",
    "{company} chief executive {person} told analysts that the {own} would need a new {word} soon.",
    "{company} has acquired {other} for {n} mln dlrs, adding a {word} {word} to its {own} unit.",
]
AROUND = [
    "The {own} is sold with a {word} for the {word} market, where the {word} of {word} has grown.",
    "{person} said that the {word} of the {word} {word} was better than the {word} of last year.",
    "A {word} in the {word} could cut the {word} by {n} pct, according to a report by {other}.",
    "Investors have asked about the {word} {word}, the {word} and the cost of the {own} since May.",
]


class Newsroom:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.words = [word for word in top_n_list("en", 20_000)[300:] if word.isalpha()]
        self.shares = list(accumulate(1 / (rank + 20) for rank in range(len(self.words))))
        self.names = ["".join(parts).title() for parts in product(SYLLABLES, repeat=3)]
        self.companies = [f"{name} {self.random.choice(TRADES)}" for name in self.names[::4]]

    def article(self, company: str) -> dict[str, str]:
        """Twenty sentences, about 350 words. A third of them name the company."""
        forms = [ABOUT if at == 0 or self.random.random() < 0.3 else AROUND for at in range(20)]
        sentences = [self.sentence(self.random.choice(form), company) for form in forms]
        paragraphs = (" ".join(sentences[at : at + 4]) for at in range(0, 20, 4))
        text = "NORBY (Tradewire) - " + "\n\n".join(paragraphs)
        return {"title": f"{company} reports on its {self.word()}", "text": text}

    def sentence(self, form: str, company: str) -> str:
        own = Random(f"{company}{self.random.randrange(30)}")
        while "{word}" in form:
            form = form.replace("{word}", self.word(), 1)
        return form.format(
            company=company,
            own=" ".join(own.sample(self.words, 2)),
            person=f"{own.choice(GIVEN)} {own.choice(self.names[1::4])}",
            other=self.random.choice(self.companies),
            n=self.random.randrange(2, 99),
        )

    def word(self) -> str:
        return self.random.choices(self.words, cum_weights=self.shares)[0]


def articles(count: int, about_subject: int, seed: int) -> Iterator[dict[str, str]]:
    newsroom = Newsroom(seed)
    for number in range(count):
        company = SUBJECT if number < about_subject else newsroom.random.choice(newsroom.companies)
        yield {"id": str(number), **newsroom.article(company)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Write invented news as JSON Lines.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--articles", type=int, default=20_000)
    parser.add_argument("--about", type=int, default=500, help=f"how many are about {SUBJECT}")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with options.out.open("w", encoding="utf-8") as file:
        for article in articles(options.articles, options.about, options.seed):
            file.write(json.dumps(article) + "\n")


if __name__ == "__main__":
    main()
