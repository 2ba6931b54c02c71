"""Which written names stand for the same person, organization, project or topic."""
