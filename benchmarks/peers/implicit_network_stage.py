"""implicit-word-network with spaCy over a JSON Lines file. Prints its CPU seconds and edges."""

import json
import sys
import time
from pathlib import Path

from implicit_word_network import Corpus, ImplicitNetworkPipeline, SpacyEntityExtractor

PIECE = 100_000

texts = [json.loads(line)["text"] for line in Path(sys.argv[1]).read_text().splitlines()]
pieces = [text[at : at + PIECE] for text in texts for at in range(0, len(text), PIECE)]
extractor = SpacyEntityExtractor(sys.argv[2], labels=["PERSON", "ORG", "PRODUCT"])
pipeline = ImplicitNetworkPipeline(extractor, window=2)
pipeline.run(Corpus.from_texts(["This loads the model."]))
started = time.process_time()
network = pipeline.run(Corpus.from_texts(pieces))
print(time.process_time() - started, network.n_edges)
