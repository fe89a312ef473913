"""Branch-and-price, the native method for large scenarios."""
