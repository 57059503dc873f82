"""The geometry of diagrams and plots, and its emitters."""
