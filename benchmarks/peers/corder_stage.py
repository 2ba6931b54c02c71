"""corder from a source to scored, pruned edges, with no Neo4j. Prints its CPU seconds and edges.

Arguments: the source, a project's folder, and optionally a file for the pages' text. All work stays
in this process. As for the peers, imports and loading the models are not timed.
"""

import json
import sys
import time
from importlib import import_module
from pathlib import Path

from corder.base.progress import Progress
from corder.base.project import Project
from corder.base.settings import Settings
from corder.base.workspace import open_workspace, transaction
from corder.crawler.collect import collect
from corder.extract.curation.decisions import Curation
from corder.extract.keyphrases.tagging import English
from corder.extract.tagger.network import shipped_classifier
from corder.graph.publish.staging import Staging
from corder.pipeline.context import Choices, Context
from corder.pipeline.network import stage_network
from corder.pipeline.workers import Done, Workers, batches
from corder.store.cache import open_for_writing
from corder.text.wordlists import zipf


class InProcess(Workers):
    """So that this process's own clock counts all of the work."""

    def run(self, job, items, allowance):
        return (Done(len(batch), [job(batch)]) for batch in batches(items))


English(None, Progress()).load()
shipped_classifier()
zipf("the")
import_module("corder.analysis.communities.discover")

source, folder, *texts = sys.argv[1:]
project, settings = Project(Path(folder)), Settings(sources=(str(Path(source).resolve()),))
with open_workspace(project) as workspace:
    collect(project, settings, Progress())
    cache = open_for_writing(project)
    context = Context(
        Choices.read(project, settings, Curation()),
        workspace,
        cache,
        InProcess(),
        project,
        Progress(),
    )
    started = time.process_time()
    with transaction(cache):
        stage_network(context, Staging(cache))
    seconds = time.process_time() - started
corpus = context.corpus()
for path in texts:
    records = (json.dumps({"text": corpus.page(id).text}) + "\n" for id in corpus.infos())
    Path(path).write_text("".join(records), encoding="utf-8")
print(seconds, corpus.totals.relations, corpus.totals.words)
