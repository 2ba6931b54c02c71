import pytest

from corder.base.errors import CorderError
from corder.cli.summary import describe
from corder.crawler.documents import Block, Document
from corder.crawler.readers.authors import split_authors, with_bylines
from corder.crawler.readers.dates import sure_date
from corder.crawler.readers.fields import field_name, is_private, kind_by_name
from corder.extract.resolution.lists import listed_in_text
from tests.projects import own_network, write_records

SUBJECTS = {
    "fr": (
        "Maëlle Dorvin",
        "qualité de l'air",
        "Selon Maëlle Dorvin, la qualité de l'air est mesurée dans {} communes. Elle a rejoint "
        "l'Université de Norby afin de travailler sur la qualité de l'air, qui se dégrade.",
    ),
    "de": (
        "Jürgen Haldenbach",
        "Gletscherforschung",
        "Jürgen Haldenbach leitet seit {} Jahren die Gletscherforschung. Er sagt, dass die "
        "Messungen am Gletscher für die Gletscherforschung und für das Tal sehr wichtig sind.",
    ),
    "pt": (
        "Joana Valdeira",
        "energia solar",
        "Joana Valdeira disse que a energia solar é usada em {} escolas. Ela trabalha com a "
        "energia solar, e não quer que os painéis fiquem sem manutenção.",
    ),
    "es": (
        "Rocío Albarrán",
        "aprendizaje automático",
        "Rocío Albarrán explicó que el aprendizaje automático es útil en {} casos. Ella "
        "investiga el aprendizaje automático, y entrena sus modelos con muchos ejemplos.",
    ),
    "en": (
        "Tomas Brekke",
        "",
        "Tomas Brekke said that the bees had filled {} hives with honey by the end of the summer.",
    ),
    "it": (
        "",
        "",
        "Nella Biblioteca si conservano {} manoscritti antichi. Questi vengono restaurati ogni "
        "anno, perché la conservazione dei manoscritti antichi è molto importante per la città.",
    ),
}


def build(folder, settings=""):
    records = [
        {"id": f"{language}-{number}", "text": text.format(number)}
        for language, (_, _, text) in SUBJECTS.items()
        for number in (12, 23, 34)
    ]
    network = own_network(folder / "project", settings)
    return network, network.build(str(write_records(folder / "pages.jsonl", records)))


def test_a_site_mixes_languages_with_no_setting(tmp_path, database):
    network, summary = build(tmp_path)
    people = {person.name for person in network.entities("person")}
    topics = {topic.name for topic in network.entities("topic")}

    assert summary.languages.keys() == SUBJECTS.keys()
    assert any(line.startswith("Documents in it can be searched") for line in describe(summary))
    assert people == {name for name, _, _ in SUBJECTS.values() if name}
    assert topics >= {topic for _, topic, _ in SUBJECTS.values() if topic}
    assert not any(word in topic for topic in topics for word in ("afin", "sur la", "manoscritti"))
    assert network.search("manoscritti")
    for question, expert in {
        "machine learning": "Rocío Albarrán",
        "air quality": "Maëlle Dorvin",
        "¿Quién sabe de energía solar?": "Joana Valdeira",
        "Qui connaît la qualité de l'air ?": "Maëlle Dorvin",
        "Wer kennt sich mit Bienen und Honig aus?": "Tomas Brekke",
    }.items():
        assert [one.name for one in network.experts(question)][:1] == [expert], question


def test_the_setting_overrides_detection(tmp_path, database):
    _, summary = build(tmp_path, '[documents]\nlanguage = "fr"')
    assert summary.languages.keys() == {"fr"}
    _, summary = build(tmp_path)
    assert summary.languages.keys() == SUBJECTS.keys()
    with pytest.raises(CorderError, match="not a code such as 'fr'"):
        build(tmp_path, '[documents]\nlanguage = "French"')


@pytest.mark.parametrize(
    "text",
    [
        "1er mars 2024",
        "1. März 2024",
        "1 de marzo de 2024",
        "1º de março de 2024",
        "vendredi 1 Mars 2024",
        "marco de 2024",
    ],
)
def test_written_dates(text):
    assert sure_date(text) == "2024-03-01"


def test_a_month_that_english_shares_keeps_its_day():
    assert sure_date("3rd April 2024") == sure_date("3. April 2024") == "2024-04-03"


@pytest.mark.parametrize(
    "line",
    [
        "Par Ida Norvell et Bo Lund, le 3 mai 2024",
        "Autoren: Ida Norvell und Bo Lund, 3. Mai 2024",
        "Por Ida Norvell e Bo Lund em Tutoriais, 3 de maio de 2024",
        "Escrito por Ida Norvell y Bo Lund el 3 de mayo de 2024",
    ],
)
def test_bylines(line):
    document = with_bylines(Document((Block(line),)))
    assert (document.authors, document.date) == (("Ida Norvell", "Bo Lund"), "2024-05-03")


@pytest.mark.parametrize("name", ["José Norvell y Lund", "Ana Norvell e Lund"])
def test_a_conjunction_may_be_part_of_a_family_name(name):
    assert split_authors([name]) == (name,)


@pytest.mark.parametrize(
    "table",
    [
        "Nom complet;Équipe\nAnne Le Gall;Optique",
        "NOM;PRENOM;EQUIPE\nLe Gall;Anne;Optique",
        "Nachname,Vorname,Abteilung\nLe Gall,Anne,Optique",
        "Nombre,Apellidos,Equipo\nAnne,Le Gall,Optique",
        "Nome completo,Equipe\nAnne Le Gall,Optique",
    ],
)
def test_the_headings_of_lists(table):
    (person,) = listed_in_text(table.encode(), "person")
    assert (person.name, person.groups) == ("Anne Le Gall", ("Optique",))


def test_the_names_of_fields():
    kinds = [kind_by_name(field_name(name)) for name in ("Auteurs", "Mots-clés", "Título", "Datum")]
    assert kinds == ["authors", "topics", "title", "date"]
    assert all(is_private(field_name(name)) for name in ("Date de naissance", "Teléfono", "Gehalt"))
    assert not is_private(field_name("Dirección de correo"))
