"""The capstone: a scoring function, raced against the package's strategies in NumPy alone."""
