"""Linking for languages whose names belong to namespaces, and whose values have declared types."""
