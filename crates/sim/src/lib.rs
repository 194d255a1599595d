//! Synthetic players who go round the whole loop.
