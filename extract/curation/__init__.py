"""The user's decisions about entities: their file, their effect on the site model, and forgetting.

The site model is learnt without them. They only regroup and relabel what it found, so a decision
about one entity cannot change where another is mentioned.
"""
