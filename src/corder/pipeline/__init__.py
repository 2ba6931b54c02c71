"""One pipeline for every run: fetch, read, analyse, learn, match, weigh, publish."""
