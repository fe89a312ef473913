"""Surface fire: Rothermel spread, elliptical growth, and least travel time over the grid.

In one cell:

- Wind is at midflame height and along the ground. Its true bearing is turned onto the grid by north at the
  window's centre.
- A 10-m wind is divided by 1.15 to give that at 20 ft. This is multiplied by Albini and Baughman's factor for
  unsheltered fuel H feet deep, 1.83 / ln((20 + 0.36 H) / (0.13 H)), as in Behave.
- The wind's and the slope's factors add as vectors, which gives the heading and an effective wind of U miles
  an hour. The ellipse is 1 + 0.25 U times as long as it is broad, up to 8. On a flank or at the back, flame
  length follows the rate at right angles to the front.
- The live load of models 4, 5, 7 and 10 is woody, and that of model 2 herbaceous. Only Scott and Burgan's
  herbs cure: none at a moisture of 1.2 and all at 0.3, which then have that of `dead_1h`.

On the grid:

- A run is straight and up to 24 cells long, and its time is summed over the cells that it crosses. The flanks
  lag a little, so the burned area is a few percent under the ellipse's.
- It cannot cross a line, or fuel that is missing or too wet, even where such cells touch only at corners. A
  line stops a run that has set out, if it is finished first.
- A cell burns until the fire has reached each of its sides that it can. Then it is safe to cross.
- The wind changes at once and everywhere. Runs stay straight, so a wind that swings faster than the fire
  crosses a cell spreads it too little.

The tests' figures for Behave are from pyrothermel 0.1.5: 30 cases of Anderson's models, and 160 of Scott and
Burgan's.
"""
