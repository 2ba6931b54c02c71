"""The map of all communities."""

import dataclasses

from msgspec.structs import replace

from corder.analysis.communities.records import Community
from corder.analysis.communities.ties import read_ties
from corder.analysis.report.overview import community_map
from corder.analysis.report.scene import Scene
from corder.analysis.report.shapes import Drawing
from corder.extract.cache.corpus import Corpus
from corder.graph.staging import Staging


def overview_maps(corpus: Corpus, communities: list[Community]) -> tuple[Drawing, Drawing]:
    """The report's map of the organisation's own people, and one that takes everyone for such."""
    own = read_ties(Staging(corpus.db).nodes)
    people = [replace(person, outsider=False) for person in own.people]
    everyone = dataclasses.replace(own, has_list=True, people=people)
    return (
        community_map(Scene(corpus, own, communities)),
        community_map(Scene(corpus, everyone, communities)),
    )
