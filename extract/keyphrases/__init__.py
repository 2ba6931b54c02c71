"""The keyphrase extractor, which finds both a site's topics and a subject's related terms.

Both use one tagger, grammar, key and keyness. A site is too large to tag, so its topics start from
`candidate_phrases`, and only samples of the best are tagged.
"""
