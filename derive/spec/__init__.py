"""Text and weight files in, model out."""
