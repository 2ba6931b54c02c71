"""Communities of practice, and the report."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from corder.analysis.communities.records import (
    LEVELS,
    Community,
    Layout,
    Person,
    parse_community_id,
)
from corder.api.arguments import user_path
from corder.api.core import Core, FilePath, check_choice
from corder.base.errors import NotFoundError, UsageError
from corder.base.settings.reporting import Algorithm

if TYPE_CHECKING:
    from corder.analysis.report.records import Profile, Report
    from corder.base.entities import Entity
    from corder.extract.cache.corpus import Corpus

_RUNS_SEARCHED = 1000


class Reporting(Core):
    def communities(
        self,
        algorithm: Algorithm | None = None,
        level: int = 1,
        resolution: float | None = None,
        listed: bool = False,
        limit: int = 0,
    ) -> list[Community]:
        """The communities of one level, in order of rank. Level 1 is the top.

        Another algorithm or resolution than the settings' is tried on the network in Neo4j, and
        nothing is stored. `listed` leaves out those who are not on the list of people.
        """
        check_choice("level", level, LEVELS)
        found = self._tried(algorithm, resolution)
        if found is None:
            with self._corpus() as corpus:
                found = known_communities(corpus)
        chosen = [community for community in found if community.level == level]
        if listed:
            own = {member.id for c in chosen for member in c.members if not member.outsider}
            chosen = [community.among(own) for community in chosen]
        return [community for community in chosen if community.members][: limit or None]

    def community(self, name: str, level: int = 1) -> Community:
        """The community with this id or label, or else the home of the person with this name.

        An id that is no longer in use leads to the home of the member that it was named after.
        """
        check_choice("level", level, LEVELS)
        with self._corpus() as corpus:
            known = known_communities(corpus)
            for community in sorted(known, key=lambda community: community.level != level):
                if name.strip().casefold() in (community.id, community.label.casefold()):
                    return community
            level, name = parse_community_id(name.strip()) or (level, name)
            person = self._find_person(corpus, name)
        for community in known:
            if community.level == level and any(m.id == person.id for m in community.members):
                return community
        raise NotFoundError(f"{person.name} is in no community. `corder communities` lists them.")

    def outside_communities(self, listed: bool = False, limit: int = 0) -> list[Person]:
        """The people who have too few ties to be at home in any community."""
        from corder.analysis.communities.rows import left_outside

        with self._corpus() as corpus:
            people = left_outside(_people(corpus).values(), known_communities(corpus))
        return [person for person in people if not (listed and person.outsider)][: limit or None]

    def layout(self) -> Layout:
        """A place on the map and a colour for every person, and a disc for every community."""
        from corder.analysis.communities.layout import lay_out
        from corder.analysis.communities.rows import left_outside

        with self._corpus() as corpus:
            communities = known_communities(corpus)
            outside = [person.id for person in left_outside(_people(corpus).values(), communities)]
            return corpus.memo("layout", lambda: lay_out(communities, outside))

    def report(
        self, out: FilePath | None = None, person: str | None = None, listed: bool = False
    ) -> Path:
        """Write the report, or one person's profile, and give the file's path.

        The suffix of `out` chooses HTML or Markdown. By default the file is the one that
        `[report]` names, or else `report.html` or `NAME.html` in the project's folder.
        """
        from corder.analysis.report.saving import default_file, format_of, save

        with self._corpus() as corpus:
            entity = self._find_person(corpus, person) if person is not None else None
            usual = "" if entity else self.settings.report.file
            if out is not None:
                path = user_path(out)
            else:
                path = self.project.resolve(usual) if usual else default_file(self.project, entity)
            format = format_of(path)
            content = self._report_content(corpus, entity, listed)
        save(self.project, content, format, path)
        return path

    def _report_content(
        self, corpus: Corpus, person: Entity | None = None, listed: bool = False
    ) -> Report | Profile:
        from corder.analysis.communities.ties import read_ties
        from corder.analysis.report.origin import origin
        from corder.analysis.report.overview import overview
        from corder.analysis.report.profile import profile
        from corder.analysis.report.scene import Scene
        from corder.base import history
        from corder.base.workspace import open_workspace
        from corder.graph.staging import Staging

        with open_workspace(self.project) as workspace:
            runs = history.recent_runs(workspace, _RUNS_SEARCHED)
            changes = history.changes_since(workspace, None)
        date = next((run.started[:10] for run in runs if run.outcome == "done"), "")
        source = origin(corpus, self.settings, date)
        ties = corpus.memo("ties of people", lambda: read_ties(Staging(corpus.db).nodes))
        scene = Scene(corpus, ties, known_communities(corpus))
        if person:
            return profile(scene, source, person, listed)
        return overview(scene, source, changes, listed)

    def _find_person(self, corpus: Corpus, name: str) -> Entity:
        entity = self._find(corpus, name, "person").entity
        if entity.type != "person":
            raise NotFoundError(f"{entity.name} is not a person. Give a person's name or id.")
        return entity

    def _tried(
        self, algorithm: Algorithm | None, resolution: float | None
    ) -> list[Community] | None:
        """The communities that other settings would give, or None if these are no other."""
        from corder.base.settings.reporting import (
            ALGORITHMS,
            HIGHEST_RESOLUTION,
            CommunitySettings,
        )

        check_choice("community algorithm", algorithm, (None, *ALGORITHMS))
        if resolution is not None and not 0 < resolution <= HIGHEST_RESOLUTION:
            raise UsageError(
                f"Give a resolution above 0 and up to {HIGHEST_RESOLUTION}, such as 2."
            )
        usual = self.settings.communities
        wanted = CommunitySettings(algorithm or usual.algorithm, resolution or usual.resolution)
        if wanted == usual:
            return None
        from corder.analysis.communities.discover import discover
        from corder.analysis.communities.rows import held_rows
        from corder.analysis.communities.ties import read_ties

        if not self.project.home.exists():
            raise self._not_built()
        return discover(self._ask(lambda graph, _: read_ties(partial(held_rows, graph))), wanted)


def _people(corpus: Corpus) -> dict[str, Person]:
    from corder.analysis.communities.rows import stored_people
    from corder.graph.staging import Staging

    return corpus.memo("people", lambda: stored_people(Staging(corpus.db)))


def known_communities(corpus: Corpus) -> list[Community]:
    from corder.analysis.communities.rows import stored_communities
    from corder.graph.staging import Staging

    staging = Staging(corpus.db)
    return corpus.memo("communities", lambda: stored_communities(staging, _people(corpus)))
