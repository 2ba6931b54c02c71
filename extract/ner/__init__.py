"""People, organizations and projects: learn each name once, then match it everywhere."""
