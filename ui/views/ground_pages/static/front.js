"use strict";
// The burned cells on a frame, painted on a canvas from the grids of ground_pages/fire_layers.py.

function packedColour(hex, alpha) {
  const bytes = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255 * alpha).buffer)[0];
}

async function inflated(base64) {
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  return new Uint8Array(await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer());
}

class FireFront {
  frame = 0;
  byArrival = false;

  constructor(sheet, { layers, colours, bands }) {
    const [height, width] = layers.shape;
    this.canvas = sheet.appendChild(element("canvas", { width, height }));
    this.image = new ImageData(width, height);
    this.burning = packedColour(colours.burning, 1);
    this.justOut = packedColour(colours.just_out, 1);
    this.bandColours = bands.colours.map((colour) => packedColour(colour, 0.85));
    // Every other band is paler, which shows where the front stood earlier.
    this.ashColours = bands.colours.map((_, band) => packedColour(colours.burned_out, band % 2 ? 0.7 : 0.85));
    inflated(layers.bytes).then((bytes) => {
      this.grids = [0, 1, 2].map((at) => bytes.subarray(at * width * height, (at + 1) * width * height));
      this.show(this.frame);
    });
  }

  show(frame) {
    this.frame = frame;
    if (!this.grids) return;
    const { byArrival, burning, justOut, bandColours, ashColours, grids: [ignites, goesOut, band] } = this;
    const pixels = new Uint32Array(this.image.data.buffer);
    for (let at = 0; at < pixels.length; at++) {
      if (ignites[at] > frame) pixels[at] = 0;
      else if (byArrival) pixels[at] = bandColours[band[at]];
      else if (goesOut[at] > frame) pixels[at] = burning;
      else pixels[at] = goesOut[at] === frame ? justOut : ashColours[band[at]];
    }
    this.canvas.getContext("2d").putImageData(this.image, 0, 0);
    this.canvas.dataset.frame = frame;
  }
}
