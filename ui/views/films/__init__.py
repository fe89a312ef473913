"""Plans as things that move on a grid, for the HTML player, the editor and the pictures."""
