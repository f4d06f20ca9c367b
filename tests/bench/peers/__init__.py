"""Other methods on the same data. Ventral itself depends on none of this."""
