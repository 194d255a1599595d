//! The interval of a difference between two means, from pairs of slices that hold unequal counts.

const FEWEST_PAIRS: usize = 6;

/// The values that one slice saw of one figure.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum {
    pub(super) total: f64,
    pub(super) count: f64,
}

/// The mean of each side of the pairs.
pub(super) fn means(pairs: &[[Sum; 2]]) -> [Option<f64>; 2] {
    wholes(pairs).map(|whole| (whole.count > 0.0).then(|| whole.total / whole.count))
}

/// The 95% interval of the second mean less the first. Each mean is a ratio of sums, so its error
/// is taken from each slice's residual (the delta method), and a pair is one observation.
pub(super) fn of_difference(pairs: &[[Sum; 2]]) -> Option<(f64, f64)> {
    let played = pairs.iter().filter(|pair| pair.iter().all(|sum| sum.count > 0.0)).count();
    let ([Some(first), Some(second)], true) = (means(pairs), played >= FEWEST_PAIRS) else {
        return None;
    };
    let (wholes, played) = (wholes(pairs), played as f64);
    let residual = |sum: Sum, mean: f64, whole: Sum| (sum.total - mean * sum.count) / whole.count;
    let squares = pairs
        .iter()
        .map(|[a, b]| (residual(*b, second, wholes[1]) - residual(*a, first, wholes[0])).powi(2));
    let error = (squares.sum::<f64>() * played / (played - 1.0)).sqrt();
    let margin = student_quantile(played - 1.0) * error;
    Some((second - first - margin, second - first + margin))
}

fn wholes(pairs: &[[Sum; 2]]) -> [Sum; 2] {
    [0, 1].map(|side| Sum {
        total: pairs.iter().map(|pair| pair[side].total).sum(),
        count: pairs.iter().map(|pair| pair[side].count).sum(),
    })
}

/// The 97.5% point of Student's t, by its series in 1/degrees. From five degrees it is within 0.003.
fn student_quantile(degrees: f64) -> f64 {
    1.959_964 + (2.372_27 + (2.822_5 + 2.555_8 / degrees) / degrees) / degrees
}
