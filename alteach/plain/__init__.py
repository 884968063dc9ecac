"""The methods as their chapters teach them: arrays in, arrays out, and only NumPy."""
