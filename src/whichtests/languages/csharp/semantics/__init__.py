"""What the operators and the common library of C# do."""
