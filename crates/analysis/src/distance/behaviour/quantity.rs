//! A quantity as two features, the powers of two on either side of it, so that near quantities overlap.

use std::f32::consts::FRAC_PI_2;

/// Anything less counts as none.
const LEAST: f32 = 0.5;

pub(super) fn about(quantity: f32, what: &str) -> [(String, f32); 2] {
    let scale = quantity.max(LEAST).log2();
    let angle = (scale - scale.floor()) * FRAC_PI_2;
    [(0.0, angle.cos()), (1.0, angle.sin())].map(|(step, weight)| {
        (
            format!("about {} {what}", (scale.floor() + step).exp2().floor()),
            weight,
        )
    })
}

/// The power of two that one of those features stands for, and what it counts.
pub(super) fn power_named(feature: &str) -> Option<(f32, &str)> {
    let (power, what) = feature.strip_prefix("about ")?.split_once(' ')?;
    Some((power.parse::<f32>().ok()?.max(LEAST), what))
}

/// The quantity that gave these powers their weights, unless it was none.
pub(super) fn quantity(powers: &[(f32, f32)]) -> Option<f32> {
    let found = match *powers {
        [(power, _)] => power,
        [a, b] => {
            let (low, high) = if a.0 < b.0 { (a, b) } else { (b, a) };
            low.0 * (high.1.atan2(low.1) / FRAC_PI_2).exp2()
        }
        _ => return None,
    };
    (found > LEAST).then_some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantity_is_read_back_from_its_features() {
        let read = |size| {
            let features = about(size, "sites").into_iter().filter(|each| each.1 > 0.0);
            let powers = features.map(|(name, weight)| (power_named(&name).unwrap().0, weight));
            quantity(&powers.collect::<Vec<_>>())
        };
        for size in [0.7, 1.0, 1.5, 64.0, 121.0, 1296.0] {
            assert!((read(size).unwrap() / size - 1.0).abs() < 1e-5, "{size}");
        }
        assert_eq!(read(0.0), None);
    }
}
