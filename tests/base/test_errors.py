import pytest

from corder import CorderError, Network
from corder.web.rendering import explained
from tests.projects import corder


def test_each_front_end_words_the_advice_for_itself(tmp_path):
    with pytest.raises(CorderError) as raised:
        Network(tmp_path).experts("kelp")
    assert raised.value.message.endswith("holds no network yet.")
    assert str(raised.value).endswith("Run `Network.build()` first.")
    assert "Run `corder build SOURCE` first." in corder(tmp_path, "experts", "kelp", code=1).stderr
    assert "Network." not in explained(raised.value)
