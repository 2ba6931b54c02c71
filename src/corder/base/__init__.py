"""Settings, errors, progress and the workspace: what every other package stands on."""
