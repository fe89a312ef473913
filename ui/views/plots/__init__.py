"""Results as pictures. Matplotlib is imported only when one is drawn."""
