"""The helpers that the public plots share: canvas, colours, marks, names and common charts."""
