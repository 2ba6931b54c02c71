"""One pipeline for every run: fetch, read, survey, learn, match, weigh, publish."""
