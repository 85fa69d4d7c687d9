"""Scores against human judgements."""
