"""SymPy: equations, substitution, backpropagation and the printers."""
