"""Writes tests in C#."""
