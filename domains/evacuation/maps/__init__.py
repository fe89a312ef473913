"""From map files to the plain form. These modules need the extra `geo`."""
