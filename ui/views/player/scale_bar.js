"use strict";
// A map's scale bar. It stands for 1, 2 or 5 times a power of ten metres.

const LONGEST_SCALE_BAR = 110; // pixels

function showScale(bar, metresAPixel) {
  const most = LONGEST_SCALE_BAR * metresAPixel, power = 10 ** Math.floor(Math.log10(most));
  const metres = power * ([5, 2].find((digit) => digit * power <= most) ?? 1);
  const [amount, unit] = metres >= 1000 ? [metres / 1000, "km"] : [metres, "m"];
  bar.style.width = `${metres / metresAPixel}px`;
  bar.textContent = `${amount.toLocaleString("en", { maximumFractionDigits: 2 })} ${unit}`;
}
