//! What is told of a number that has a value at each move of a game.

use super::mean;

pub(super) const STATISTICS: [&str; 11] = [
    "Average",
    "Median",
    "Maximum",
    "Minimum",
    "Variance",
    "ChangeAverage",
    "ChangeSign",
    "ChangeLineBestFit",
    "ChangeNumTimes",
    "MaxIncrease",
    "MaxDecrease",
];

pub(super) fn variance(values: &[f64]) -> Option<f64> {
    let middle = mean(values.iter().copied())?;
    mean(values.iter().map(|value| (value - middle).powi(2)))
}

/// In the order of [`STATISTICS`]. Those of change need two values.
pub(super) fn statistics(values: &[f64]) -> [Option<f64>; 11] {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let count = sorted.len();
    let middles = [count.saturating_sub(1) / 2, count / 2].map(|at| sorted.get(at).copied());
    let changes = || values.windows(2).map(|pair| pair[1] - pair[0]);
    let sign = |change: f64| f64::from(i8::from(change > 0.0) - i8::from(change < 0.0));
    let times = || (0..count).map(|at| at as f64 - (count as f64 - 1.0) / 2.0);
    let rise: f64 = times().zip(values).map(|(time, value)| time * value).sum();
    let has_changes = count > 1;
    [
        mean(values.iter().copied()),
        mean(middles.into_iter().flatten()),
        sorted.last().copied(),
        sorted.first().copied(),
        variance(values),
        mean(changes()),
        mean(changes().map(sign)),
        has_changes.then(|| rise / times().map(|time| time * time).sum::<f64>()),
        has_changes.then(|| changes().filter(|&change| change != 0.0).count() as f64),
        has_changes.then(|| changes().fold(0.0, f64::max)),
        has_changes.then(|| changes().fold(0.0, f64::min)),
    ]
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_statistics_of_a_short_series_are_as_worked_by_hand() {
        let expected = [3.0, 3.0, 5.0, 1.0, 2.0, 2.0 / 3.0, 0.0, 0.4, 2.0, 4.0, -2.0];
        assert_eq!(super::statistics(&[1.0, 5.0, 3.0, 3.0]), expected.map(Some));
        assert_eq!(super::statistics(&[]), [None; 11]);
    }
}
