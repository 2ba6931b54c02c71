from corder.base.settings import RelationSettings, Relevance
from corder.extract.strength import page_factors

PAGES = {
    1: ("/news/a", "2026-05-01"),
    2: ("/a", "2024-01-01"),
    3: ("/b", "2020-01-01"),
    4: ("/c", ""),
}


def test_age_counts_from_the_newest_year_and_the_undated_take_the_median():
    assert page_factors(PAGES, RelationSettings(half_life=2)) == {1: 1, 2: 0.5, 3: 0.125, 4: 0.5}


def test_the_first_matching_pattern_gives_the_weight():
    settings = RelationSettings(relevance=(Relevance("/news/", 3), Relevance("/a$", 0.5)))
    assert page_factors(PAGES, settings) == {1: 3, 2: 0.5, 3: 1, 4: 1}


def test_small_records_together_weigh_about_as_much_as_the_pages():
    pages = dict.fromkeys(range(18), ("a", ""))
    factors = page_factors(pages, RelationSettings(), small=range(2, 18))
    assert (factors[0], factors[2]) == (1, 1 / 8)


def test_a_page_and_its_translations_share_one_weight():
    addresses = ["a.org/team", "a.org/fr/team", "x/post.md", "x/post.pt-BR.md", "a.org/de/only"]
    pages = {at: (address, "") for at, address in enumerate(addresses)}
    assert list(page_factors(pages, RelationSettings()).values()) == [0.5, 0.5, 0.5, 0.5, 1]
