"""`corder.toml` as typed records. `docs/configuration.md` explains each key."""

from corder.base.settings.crawl import CrawlSettings
from corder.base.settings.names import NameSettings
from corder.base.settings.neo4j import Neo4jSettings
from corder.base.settings.network import DocumentSettings, ListSettings, RelationSettings
from corder.base.settings.reporting import CommunitySettings, ReportSettings
from corder.base.settings.section import Section
from corder.base.settings.spacy import SpacySettings
from corder.base.settings.terms import TermSettings
from corder.base.settings.topics import TopicSettings


class Settings(Section, frozen=True):
    sources: tuple[str, ...] = ()
    lists: ListSettings = ListSettings()
    crawl: CrawlSettings = CrawlSettings()
    documents: DocumentSettings = DocumentSettings()
    names: NameSettings = NameSettings()
    topics: TopicSettings = TopicSettings()
    relations: RelationSettings = RelationSettings()
    communities: CommunitySettings = CommunitySettings()
    report: ReportSettings = ReportSettings()
    terms: TermSettings = TermSettings()
    neo4j: Neo4jSettings = Neo4jSettings()
    spacy: SpacySettings = SpacySettings()
