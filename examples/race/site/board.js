// The game itself. It knows nothing of evenmatch.

const TILES = 16;
const FREEZE_MS = 1000;

/** Lays the tiles out as `seed` decides, and calls `onFinish` once all are tapped in order. */
export function play(board, seed, onFinish) {
  let next = 1;
  const tiles = shuffled(seed).map((number) => {
    const tile = document.createElement("button");
    tile.textContent = number;
    tile.onclick = () => {
      if (board.classList.contains("frozen")) return;
      if (number !== next) return freeze(board);
      tile.disabled = true;
      if (next++ === TILES) onFinish();
    };
    return tile;
  });
  board.replaceChildren(...tiles);
}

/** A wrong tap costs time, so that tapping everything does not pay. */
function freeze(board) {
  board.classList.add("frozen");
  setTimeout(() => board.classList.remove("frozen"), FREEZE_MS);
}

/** A Fisher-Yates shuffle, driven by the Park-Miller generator. */
function shuffled(seed) {
  const modulus = 2 ** 31 - 1;
  let state = (seed % (modulus - 1)) + 1;
  const numbers = Array.from({ length: TILES }, (_, index) => index + 1);
  for (let last = TILES - 1; last > 0; last--) {
    state = (state * 48271) % modulus;
    const other = state % (last + 1);
    [numbers[last], numbers[other]] = [numbers[other], numbers[last]];
  }
  return numbers;
}
