"""What an instructor runs: slides, homework and a contest. It is not part of the package."""
