"""What C# and F# share: project files, and the habits of their libraries."""
