"""C# as behaviours. `module.py` states what the forms mean."""
