// Every community, with its parent, its people in every role, and its key documents.
MATCH (community:Corder) WHERE community.id STARTS WITH 'community:'
RETURN community.id AS id, community.label AS label, community.level AS level,
  community.rank AS rank, community.size AS size,
  community.topics AS topics, community.topic_ids AS topic_ids,
  community.organizations AS organizations, community.organization_ids AS organization_ids,
  community.projects AS projects, community.project_ids AS project_ids,
  coalesce(head([(community)-[:PART_OF {corder: true}]->(parent) | parent.id]), '') AS parent,
  [(person)-[member:MEMBER_OF {corder: true}]->(community) | member {
    .role, .share, .centrality, id: person.id, name: person.name, documents: person.documents,
    outsider: NOT coalesce(person.member, false)
  }] AS members, [] AS visitors, [] AS outsiders,
  COLLECT {
    UNWIND community.document_ids AS id
    MATCH (document:Corder {id: id})
    RETURN document {.id, .title, .url, date: coalesce(document.date, '')}
  } AS documents
