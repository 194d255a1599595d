//! Constants of the lookahead policy while they are being fitted.
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
const START: [f64; 40] = {
    let mut p = [0.0; 40];
    p[0] = 0.7;
    p[1] = 0.5;
    p[2] = 0.7;
    p[3] = 1.0;
    p[4] = 4.0;
    p[5] = 0.3;
    p[6] = 1.0;
    p[7] = 1.0;
    p[8] = 0.5;
    p[9] = 1.0;
    p[10] = 45.0;
    p[11] = 3.0;
    p[12] = 1.0;
    p[13] = 0.0;
    p[14] = 0.2;
    p[30] = 4000.0;
    p
};
static P: [AtomicU64; 40] = {
    let mut a = [const { AtomicU64::new(0) }; 40];
    let mut i = 0;
    while i < 40 {
        a[i] = AtomicU64::new(START[i].to_bits());
        i += 1;
    }
    a
};
/// One constant.
pub fn p(i: usize) -> f64 {
    f64::from_bits(P[i].load(Relaxed))
}
/// Sets one.
pub fn set(i: usize, v: f64) {
    P[i].store(v.to_bits(), Relaxed)
}
