"""News projects for the tests of terms and of the ontology."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from corder import Network
from corder.base.progress import Progress
from corder.base.workspace import open_workspace, transaction
from corder.crawler.collect import collect
from corder.extract.curation.file import read_curation
from corder.graph.publish.staging import Staging
from corder.pipeline.context import Choices, Context
from corder.pipeline.network import stage_network
from corder.pipeline.workers import Workers
from corder.store.cache import open_for_writing
from tests.projects import write_records

EXAMPLE = Path(__file__).parents[3] / "examples" / "news"
SETTINGS = 'sources = ["articles"]\n[lists]\norganizations = "companies.csv"\n'


def staged(folder, settings):
    """A project taken up to the point of publishing, which is all that reading terms needs."""
    (folder / "corder.toml").write_text(settings, encoding="utf-8")
    network = Network(folder)
    project, progress = network.project, Progress()
    project.make_home()
    collect(project, network.settings, progress, homepages=[], own_files=[], confirm_deletions=True)
    choices = Choices.read(project, network.settings, read_curation(project))
    with (
        open_workspace(project) as workspace,
        closing(open_for_writing(project)) as cache,
        ThreadPoolExecutor(1) as pool,
        transaction(cache),
    ):
        stage_network(
            Context(choices, workspace, cache, Workers(pool), project, progress), Staging(cache)
        )
    return network


def copy_example(folder):
    return shutil.copytree(
        EXAMPLE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".*", "*.toml")
    )


def example(folder, settings=""):
    return staged(copy_example(folder), SETTINGS + settings)


def of_records(folder, records, settings="", **lists):
    write_records(folder / "news.jsonl", records)
    for kind, names in lists.items():
        quoted = (name.replace('"', '""') for name in names)
        (folder / f"{kind}.csv").write_text("name\n" + "".join(f'"{n}"\n' for n in quoted), "utf-8")
    named = "".join(f'{kind} = "{kind}.csv"\n' for kind in lists)
    return staged(folder, f'sources = ["news.jsonl"]\n[lists]\n{named}{settings}')


def names(terms):
    return [term.term for term in terms]
