"""Names that a site lists apart stay apart."""

import random
from itertools import product

import pytest

from corder.extract.resolution.records import ListedName
from tests.extract.ner.little_sites import LittleSite, html, page

PAIR = ("Anna Johansson", "Anna Johannsson")


def listing(template, names=PAIR):
    return "".join(map(template.format, names))


@pytest.mark.parametrize(
    "pages",
    [
        [html(f"<ul>{listing('<li>{}, engineer')}</ul>")],
        [html(f"<table>{listing('<tr><td>Ecology<td>{}')}</table>")],
        [html(listing("<h3>{}</h3><p>She studies kelp.</p>"))],
        [html(listing("<p>{} (Ecology)</p>"))],
        [page(f"We thank {' and '.join(PAIR)}.")],
        [page("A note.", authors=PAIR)],
        [html(f"<h1>{name}</h1><p>Dr. {name} studies kelp.</p>") for name in PAIR],
    ],
)
def test_two_spellings_that_stand_apart_are_two_people(pages):
    site = LittleSite(*pages, *(f"Dr. {name} spoke." for name in PAIR))
    assert set(site.counts("person")) == set(PAIR)


@pytest.mark.parametrize(
    "markup",
    [
        listing("<p>{} studies kelp.</p>"),
        f"<ul>{listing('<li>{} and Tomas Brekke (2020): A study of kelp')}</ul>",
        f"<ul>{listing('<li>{}: a talk', PAIR * 2)}</ul>",
        listing("<h2>Speakers</h2><ul><li>{}</ul>"),
    ],
)
def test_spellings_may_vary_in_prose_in_references_and_between_lists(markup):
    site = LittleSite(html(markup), *(f"Dr. {name} spoke." for name in PAIR))
    assert len(set(site.counts("person")) & set(PAIR)) == 1


def look_alikes(count):
    def crossed(firsts, lasts):
        return [" ".join(name) for name in product(firsts.split(), lasts.split())]

    syllables = "Wei Li Lin Ling Yan Yang Jin Jing An Nan Ming Min Chen Cheng Wan Wang Xin Xing"
    given = (
        "Ann Anna Anne Hanna Hannah Jon John Jonathan Nathan Nathaniel Rob Robert Bob Markus "
        "Sara Sarah Eric Erik Chris Christian Christina Thomas James Daniel Daniela Maria Mario "
        "Hitoshi Alex Alexander Alexandra Stefan Stephan Steve Steven Stephen Kate Katherine "
        "Marcus Hiroshi Tom Dan Mark Marc Philip Phillip"
    )
    family = (
        "Johansson Johannsson Johanson Hoffman Hoffmann Hofmann Meyer Meier Mueller Müller Muller "
        "Thomas James Peterson Petersen Pettersen Anderson Andersson Andersen Yamamoto Yamamura "
        "Quennel Quennell Quenel Norvell Norvel Norvall Brekke Breke Schmidt Schmitt Schmid Clark "
        "Clarke Reid Reed Fischer Fisher Kowalski Kowalsky Novak Nowak Velkor Velkore Ramanujam "
        "Ramanujan Lindqvist Lindquist Lindkvist Hernandez Hernandes Rodriguez Rodrigues Gonzales "
        "Gonzalez Smith Smyth Smythe Brown Browne Cole Coles Martin Martins Martinez Costa Kosta"
    )
    names = crossed(syllables, syllables) + crossed(given, family.replace(" Muller", ""))
    names += [f"Nguyen {name}" for name in crossed("Van Thi Duc Huu", "Minh Linh Binh Vinh Anh")]
    return random.Random(1).sample(sorted({n for n in names if len(set(n.split())) > 1}), count)


def test_three_thousand_look_alikes_are_three_thousand_people():
    names = look_alikes(3000)
    link = '<li><a href="/people/{0}">{0}</a>'
    staff = html(f"<ul>{listing(link, names)}</ul>")
    for listed in ([], [ListedName("person", name) for name in names]):
        assert LittleSite(staff, listed=listed).counts("person") == dict.fromkeys(names, 1)
