// The picture that filters work on: the user's own, or else a drawn one with edges, shades and fine detail.

/** The drawing is laid out on a square of this side. */
const SIDE = 100;

function drawShell(context: OffscreenCanvasRenderingContext2D): void {
  const sky = context.createLinearGradient(0, 0, 0, SIDE);
  sky.addColorStop(0, '#12305e');
  sky.addColorStop(1, '#4fb3c4');
  context.fillStyle = sky;
  context.fillRect(0, 0, SIDE, SIDE);
  context.strokeStyle = '#2b1608';
  for (let chamber = 0; chamber < 70; chamber++) {
    const [reach, angle] = [33 * 0.955 ** chamber, 0.6 - 0.3 * chamber];
    context.fillStyle = `hsl(${38 - 1.4 * chamber} 90% ${chamber % 2 ? 58 : 76}%)`;
    context.lineWidth = reach / 45;
    context.beginPath();
    context.arc(47 + reach * Math.cos(angle), 52 + reach * Math.sin(angle), 0.52 * reach, 0, 2 * Math.PI);
    context.fill();
    context.stroke();
  }
}

/** Four bytes for each pixel, row by row. */
export function picturePixels(width: number, height: number, photo: ImageBitmap | undefined): Uint8ClampedArray {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d', { willReadFrequently: true }) as OffscreenCanvasRenderingContext2D;
  const source = photo ?? { width: SIDE, height: SIDE };
  // It covers the canvas, and keeps its proportions.
  const scale = Math.max(width / source.width, height / source.height);
  context.setTransform(scale, 0, 0, scale, (width - scale * source.width) / 2, (height - scale * source.height) / 2);
  if (photo) context.drawImage(photo, 0, 0);
  else drawShell(context);
  return context.getImageData(0, 0, width, height).data;
}
