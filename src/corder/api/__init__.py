"""`Network`, one subject a file.

Methods import what they need when they are called, so that a command pays only for its own work.
"""
