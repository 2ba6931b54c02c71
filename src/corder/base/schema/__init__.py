"""The tables of the workspace, one file for each format version and subject."""
