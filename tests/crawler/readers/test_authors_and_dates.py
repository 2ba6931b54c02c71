import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.crawler.readers.authors import split_authors
from corder.crawler.readers.dates import date_in_address, readings, sure_date


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Ida Norvell, Bo Lund, and Mia Orr", "Ida Norvell/Bo Lund/Mia Orr"),
        ("Ida Norvell|Bo Lund", "Ida Norvell/Bo Lund"),
        ("Norvell, Ida", "Norvell, Ida"),
        ("van der Berg, Anna Maria", "van der Berg, Anna Maria"),
        ("Norvell, Ida and Lund, Bo", "Norvell, Ida/Lund, Bo"),
        ("Norvell, I., Lund, B., & Orr, M.", "Norvell, I./Lund, B./Orr, M."),
        ("Ruiz Sol, Ana Luz; Lund, Bo", "Ruiz Sol, Ana Luz/Lund, Bo"),
        ("Ida, Bo and Mia", "Ida/Bo/Mia"),
        ("Bo Lund, Jr., Ida Norvell, PhD", "Bo Lund Jr./Ida Norvell"),
        ("Ida Norvell <ida@lab.example> (editor) et al.", "Ida Norvell"),
        ("ida@lab.example (Ida Norvell)", "Ida Norvell"),
        ("Ida Norvell, Head of Optics", "Ida Norvell"),
        ("Ida Norvell on behalf of the Optics Team", "Ida Norvell"),
        ("Ida Norvell and @bo-lund", "Ida Norvell/@bo-lund"),
        ("Centre for Ecology and Hydrology", "Centre for Ecology and Hydrology"),
        ("ida@lab.example", ""),
    ],
)
def test_authors(written, names):
    assert "/".join(split_authors([written])) == names


@given(st.text("Ab ,;.&()<>@|\n", max_size=40))
def test_any_text_gives_trimmed_distinct_names(written):
    names = split_authors([written])
    assert len(set(names)) == len(names)
    assert all(name and name == name.strip() for name in names)


SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%d-%b-%y"]
SPELLINGS += ["%Y-%m-%dT23:59:00-08:00", "%a, %d %b %Y 00:10:00 +0900"]


@given(st.dates(), st.sampled_from(SPELLINGS))
def test_unambiguous_spellings(day, spelling):
    day = day.replace(year=1972 + 4 * (day.year % 20))
    assert sure_date(day.strftime(spelling)) == day.isoformat()


@pytest.mark.parametrize(
    ("written", "dates"),
    [
        ("01/02/2024", ("2024-02-01", "2024-01-02")),
        ("2/2/24", ("2024-02-02",)),
        ("31/01/2024 10:00", ("2024-01-31",)),
        ("2024", ("2024-01-01",)),
        ("March 2024", ("2024-03-01",)),
        ("45323", ("2024-02-01",)),
        ("1706745600", ("2024-02-01",)),
        ("2024-02-30", ()),
        ("0001-01-01", ()),
        ("1000-01-01", ()),
        ("3 May", ()),
        ("yesterday", ()),
    ],
)
def test_readings(written, dates):
    assert readings(written) == dates


@pytest.mark.parametrize(
    ("address", "date"),
    [
        ("https://lab.example/2024/03/09/post", "2024-03-09"),
        ("https://lab.example/2024/03/10-tips/", "2024-03-01"),
        ("https://lab.example/2024/03/post", "2024-03-01"),
        ("minutes-2024-03-09.md", "2024-03-09"),
        ("https://lab.example/reports/2011-12/", ""),
        ("https://lab.example/item/12024/03/09?on=2024-03-09", ""),
    ],
)
def test_dates_in_addresses(address, date):
    assert date_in_address(address) == date


def test_letters_after_a_name_are_no_author():
    assert split_authors(["Ida Norvell, FRCP, Bo Lund, MPH"]) == ("Ida Norvell", "Bo Lund")
