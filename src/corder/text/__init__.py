"""Words, sentences, inflection and acronyms, with a folder of word lists for each language."""
