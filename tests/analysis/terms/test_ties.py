import pytest

from tests.analysis.terms.news import of_records

STATED = {
    "Lumetra has acquired Brask for 5 mln euros.": "lumetra acquired brask",
    "Lumetra said it bought Brask and Corvane.": "lumetra acquired brask, lumetra acquired corvane",
    "Lumetra, which was acquired by Corvane in May, has grown.": "corvane acquired lumetra",
    "Lumetra (NYSE: LUM) chairman Ada Vell spoke first.": "ada-vell leads lumetra",
    "Lumetra has bought all of the stock of Brask.": "lumetra acquired brask",
    "Lumetra completed its acquisition of Brask.": "lumetra acquired brask",
    "Lumetra's chief executive, Ada Vell, spoke first.": "ada-vell leads lumetra",
    "Ada Vell, the founder and chairman of Lumetra, spoke first.": "ada-vell leads lumetra",
    "Lumetra is led by Ada Vell.": "ada-vell leads lumetra",
    "Lumetra vice president Ada Vell spoke first.": "ada-vell worksFor lumetra",
    "Ada Vell, a Lumetra spokeswoman, spoke first.": "ada-vell worksFor lumetra",
    "Ada Vell works for Lumetra.": "ada-vell worksFor lumetra",
    "Lumetra has hired Ada Vell.": "ada-vell worksFor lumetra",
    "Lumetra makes the Glint in Norway.": "lumetra makes glint",
    "Lumetra, the maker of the Glint, has grown.": "lumetra makes glint",
    "Corvane has partnered with Lumetra.": "corvane partnersWith lumetra",
    "Lumetra teamed up with Corvane last year.": "corvane partnersWith lumetra",
}
UNSTATED = [
    "Lumetra has not acquired Brask.",
    "Lumetra plans to buy Brask.",
    "Lumetra could be bought by Corvane.",
    "Ada Vell denied that Lumetra bought Brask.",
    "If Lumetra buys Brask, prices will rise.",
    "Has Lumetra bought Brask?",
    "Analysts believe Lumetra bought Brask.",
    "Lumetra bought shares in Brask.",
    "Lumetra bought Brask's factory.",
    "Former Lumetra chief executive Ada Vell spoke first.",
    "Ada Vell, the former head of Lumetra, spoke first.",
    "Ada Vell, the head of Lumetra's rival, spoke first.",
    "Ada Vell no longer works for Lumetra.",
    "Lumetra made a mistake.",
    "Lumetra leads Corvane in sales.",
    "Brask acquired Corvane, a rival of Lumetra.",
]


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    return of_records(
        tmp_path_factory.mktemp("ties"),
        [{"text": text, "category": str(n)} for n, text in enumerate([*STATED, *UNSTATED])],
        organizations=["Lumetra", "Brask", "Corvane"],
        people=["Ada Vell"],
        projects=["Glint"],
    )


@pytest.mark.parametrize(("number", "text"), list(enumerate([*STATED, *UNSTATED])))
def test_only_what_is_stated_plainly_is_typed(news, tmp_path, number, text):
    written = news.ontology("Lumetra", out=tmp_path / "ties.ttl", category=str(number))
    typed = [r for r in written.profiles[0].relations if r.kind != "relatedTo"]
    ties = (f"{r.source.partition(':')[2]} {r.kind} {r.target.partition(':')[2]}" for r in typed)
    assert ", ".join(ties) == STATED.get(text, "")
    assert all([sentence.text for sentence in r.evidence] == [text] for r in typed)
