"""What users add to the graph, kept safe from a node's removal and from the store's loss.

The workspace holds each addition in one of two tables. The *copy* mirrors the live store. A *saved*
addition is missing from the store, and waits to be restored. An addition is saved before Neo4j
commits the removal of its node, and the whole copy is saved when the store turns out to be lost.
It moves back only after Neo4j commits its return. Each step is safe to repeat, so a killed run
loses nothing and doubles nothing.
"""
