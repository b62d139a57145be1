"""A C# test file to the facts that the audit needs."""
