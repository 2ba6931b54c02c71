"""The lists of people, organizations, projects and topics that users bring."""
