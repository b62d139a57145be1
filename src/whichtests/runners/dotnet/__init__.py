"""Test projects of .NET, and the `dotnet test` commands that run them."""
