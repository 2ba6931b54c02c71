import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from corder.text.languages import detect_language
from corder.text.vectors import unit, word_vectors
from corder.text.wordlists import supported_languages, word_lines

TEXTS = {
    "en": "Our team measures the quality of the air, and publishes what it finds every year.",
    "fr": "Notre équipe mesure la qualité de l'air et publie ses résultats chaque année.",
    "de": "Unsere Gruppe misst die Qualität der Luft und veröffentlicht jedes Jahr ihre Daten.",
    "pt": "A nossa equipe mede a qualidade do ar e publica os seus resultados todos os anos.",
    "es": "Nuestro equipo mide la calidad del aire y publica sus resultados todos los años.",
    "it": "Il nostro gruppo misura la qualità dell'aria e pubblica ogni anno i risultati delle "
    "sue ricerche, che sono aperti a tutti.",
    "nl": "Onze groep meet de kwaliteit van de lucht en publiceert elk jaar de resultaten van "
    "het onderzoek, die voor iedereen open zijn.",
    "ru": "Наша группа измеряет качество воздуха и каждый год публикует результаты своих "
    "исследований, которые открыты для всех.",
}


@pytest.mark.parametrize("language", TEXTS)
def test_prose_is_recognised_however_long(language):
    assert detect_language(TEXTS[language]) == language
    assert detect_language("\n".join([TEXTS[language]] * 500)) == language


@pytest.mark.parametrize(
    "text",
    [
        "",
        "María de los Ángeles Ruiz, João da Silva, Anne de la Tour and Jan van der Berg",
        "net/qrv: fix rx desc vlan offload in txq init",
        "zqlib fwdmgr kvstor ptyhelper xmlgrep nsproxy cfgload tlsctx urlmap rngpool bufring",
    ],
)
def test_names_and_identifiers_are_no_other_language(text):
    assert detect_language(text) == "en"


@given(st.text(max_size=300))
def test_any_text_has_a_language(text):
    assert detect_language(text).isalpha()


@pytest.mark.parametrize(
    ("language", "word"),
    [("fr", "chômage"), ("de", "Arbeitslosigkeit"), ("pt", "desemprego"), ("es", "desempleo")],
)
def test_a_word_is_near_its_english_translation(language, word):
    (own,) = unit(word_vectors(language).of([word]))
    near, far = unit(word_vectors("en").of(["unemployment", "glacier"])) @ own
    assert near > 0.7 > 0.3 > far


def test_an_english_term_keeps_its_vector_in_another_language():
    words = ["checkpointing", "the"]
    assert np.array_equal(word_vectors("fr").of(words), word_vectors("en").of(words))


@pytest.mark.parametrize("language", sorted(supported_languages() - {"en"}))
def test_each_language_has_twelve_months(language):
    assert {len(line) for line in word_lines("months", language)} == {12}
