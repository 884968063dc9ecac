"""The lectures, as reveal.js decks that show the built book's own figures."""
