"""What each command computes, by subject. A command's docstring is its help."""
