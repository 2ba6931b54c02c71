"""`Network`, which delegates to the packages below it.

Methods import what they need when they are called, so that a command pays only for its own work.
"""
