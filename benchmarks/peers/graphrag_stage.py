"""GraphRAG's fast noun-graph stage over a JSON Lines file. Prints its CPU seconds and edges.

NLTK_DATA names conda-forge's `nltk_data`. Imports and loading its models are not timed.
"""

import asyncio
import json
import os
import pickle
import sys
import time
from pathlib import Path

from graphrag.config.models.extract_graph_nlp_config import TextAnalyzerConfig
from graphrag.index.operations.build_noun_graph.build_noun_graph import build_noun_graph
from graphrag.index.operations.build_noun_graph.np_extractors.factory import (
    create_noun_phrase_extractor,
)
from graphrag_cache.noop_cache import NoopCache
from nltk.tokenize.punkt import save_punkt_params

# GraphRAG's default text unit is 1,200 tokens.
UNIT_WORDS = 900


class TextUnits(list):
    async def length(self):
        return len(self)

    async def __aiter__(self):
        for unit in self:
            yield unit


def convert_models(data):
    """That package holds two models as pickles, which today's NLTK wants as text."""
    sentences = data / "tokenizers/punkt_tab/english"
    sentences.mkdir(parents=True, exist_ok=True)
    punkt = pickle.loads((data / "tokenizers/punkt/PY3/english.pickle").read_bytes())
    save_punkt_params(punkt._params, dir=str(sentences))
    old, new = "averaged_perceptron_tagger", "averaged_perceptron_tagger_eng"
    (data / "taggers" / new).mkdir(exist_ok=True)
    parts = pickle.loads((data / "taggers" / old / f"{old}.pickle").read_bytes())
    for name, part in zip(("weights", "tagdict", "classes"), parts, strict=True):
        (data / "taggers" / new / f"{new}.{name}.json").write_text(json.dumps(part, default=list))


convert_models(Path(os.environ["NLTK_DATA"]))
texts = [json.loads(line)["text"].split(" ") for line in Path(sys.argv[1]).read_text().splitlines()]
chunks = [" ".join(t[at : at + UNIT_WORDS]) for t in texts for at in range(0, len(t), UNIT_WORDS)]
units = TextUnits({"id": str(number), "text": text} for number, text in enumerate(chunks))
analyzer = create_noun_phrase_extractor(TextAnalyzerConfig())
analyzer.extract("This loads the models.")
started = time.process_time()
_, edges = asyncio.run(build_noun_graph(units, analyzer, True, NoopCache()))
print(time.process_time() - started, len(edges))
