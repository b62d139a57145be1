"""The graph as people and agents see it: files and symbols, with named edges between them."""
