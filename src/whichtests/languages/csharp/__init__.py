"""C#, and the Razor pages that are compiled with it."""
