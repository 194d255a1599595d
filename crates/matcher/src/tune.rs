//! Constants of the lookahead policy while they are being fitted.
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
const START: [f64; 40] = {
    let mut p = [0.0; 40];
    p[0] = 0.48;
    p[1] = 0.27;
    p[2] = 0.7;
    p[15] = 1.5;
    p[5] = 0.15;
    p[6] = 1.0;
    p[7] = 1.0;
    p[9] = 0.5;
    p[10] = 60.0;
    p[11] = 3.0;
    p[12] = 1.4;
    p[14] = 0.2;
    p[19] = 1.2;
    p[20] = 0.37;
    p[21] = 3.5;
    p[22] = 0.35;
    p[23] = 0.22;
    p[26] = 2.0;
    p[27] = 0.45;
    p[28] = 0.7;
    p[30] = 1500.0;
    p[31] = 16.0;
    p[32] = 2.0;
    p[34] = 2.0;
    p[35] = 600.0;
    p[36] = 400.0;
    p[33] = 20000.0;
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
