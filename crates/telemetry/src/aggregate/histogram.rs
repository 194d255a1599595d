//! Quantiles of whole numbers, in bounded memory.

/// Each doubling is cut into 2^5 buckets, so a quantile is off by at most 3%.
const PRECISION_BITS: u32 = 5;

#[derive(Clone, Debug, Default)]
pub(super) struct Histogram {
    buckets: Vec<Bucket>,
}

/// A bucket answers with its mean, so it is exact when its values are equal, as ticks make them.
#[derive(Clone, Copy, Debug, Default)]
struct Bucket {
    count: u64,
    sum: f64,
}

impl Histogram {
    pub(super) fn add(&mut self, value: u32, times: u64) {
        let place = place_of(value);
        if place >= self.buckets.len() {
            self.buckets.resize(place + 1, Bucket::default());
        }
        self.buckets[place].count += times;
        self.buckets[place].sum += f64::from(value) * times as f64;
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.buckets.resize(self.buckets.len().max(other.buckets.len()), Bucket::default());
        for (ours, theirs) in self.buckets.iter_mut().zip(&other.buckets) {
            ours.count += theirs.count;
            ours.sum += theirs.sum;
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.buckets.iter().map(|bucket| bucket.count).sum()
    }

    pub(super) fn mean(&self) -> Option<f64> {
        let count = self.count();
        (count > 0).then(|| self.buckets.iter().map(|b| b.sum).sum::<f64>() / count as f64)
    }

    pub(super) fn count_above(&self, value: f64) -> u64 {
        let above = self.buckets.iter().filter(|bucket| bucket.sum > value * bucket.count as f64);
        above.map(|bucket| bucket.count).sum()
    }

    /// The least value that at least this share of the values do not exceed.
    pub(super) fn quantile(&self, share: f64) -> Option<f64> {
        let wanted = ((self.count() as f64 * share).ceil() as u64).max(1);
        let mut seen = 0;
        let bucket = self.buckets.iter().find(|bucket| {
            seen += bucket.count;
            seen >= wanted
        })?;
        Some(bucket.sum / bucket.count as f64)
    }
}

fn place_of(value: u32) -> usize {
    let dropped_bits = (value | 1).ilog2().saturating_sub(PRECISION_BITS);
    ((dropped_bits << PRECISION_BITS) + (value >> dropped_bits)) as usize
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_quantile_is_within_three_percent_of_the_sorted_truth() {
        for seed in 0..20 {
            let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let mut values: Vec<u32> =
                (0..500).map(|_| random.random::<u32>() >> random.random_range(0..32)).collect();
            let mut histogram = Histogram::default();
            values.iter().for_each(|value| histogram.add(*value, 1));
            values.sort_unstable();
            for (share, place) in [(0.1, 49), (0.5, 249), (0.9, 449), (1.0, 499)] {
                let (found, truth) = (histogram.quantile(share).unwrap(), f64::from(values[place]));
                assert!((found - truth).abs() <= truth / 32.0, "seed {seed}: {found} for {truth}");
            }
        }
    }

    #[test]
    fn nothing_has_no_quantile() {
        assert_eq!(Histogram::default().quantile(0.5), None);
    }
}
