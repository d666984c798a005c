//! The on-line perceptron.

use rand::seq::SliceRandom;

use super::Example;
use crate::agent::Random;
use crate::learn::dot;
use crate::statistics::Mean;

const EPOCHS: usize = 3;

/// The weights of `size` features, of which the first is the constant 1.
///
/// No plane parts these classes, so the weights never settle; their mean over all steps does. It is then scaled so that
/// a weighted sum estimates an example's value.
pub(super) fn train(examples: &[&Example], size: usize, random: &mut Random) -> Vec<f32> {
    // Learning is on standard scores, so that no feature counts more for having larger numbers.
    let standard = |feature: usize| {
        let values: Mean = examples
            .iter()
            .map(|each| f64::from(each.features[feature]))
            .collect();
        if feature == 0 {
            (0.0, 1.0)
        } else {
            (
                values.value().unwrap_or(0.0) as f32,
                1.0 / values.deviation().max(0.5) as f32,
            )
        }
    };
    let (means, scales): (Vec<f32>, Vec<f32>) = (0..size).map(standard).unzip();
    let (mut weights, mut total, mut input) = (vec![0.0; size], vec![0.0; size], vec![0.0; size]);
    let mut order = examples.to_vec();
    for _ in 0..EPOCHS {
        order.shuffle(random);
        for example in &order {
            (0..size).for_each(|at| input[at] = (example.features[at] - means[at]) * scales[at]);
            if dot(&weights, &input) * example.value <= 0.0 {
                weights
                    .iter_mut()
                    .zip(&input)
                    .for_each(|(weight, input)| *weight += example.value.signum() * input);
            }
            total
                .iter_mut()
                .zip(&weights)
                .for_each(|(total, &weight)| *total += f64::from(weight));
        }
    }
    let steps = (EPOCHS * examples.len()).max(1) as f64;
    let mut weights: Vec<f32> = total
        .iter()
        .zip(scales)
        .map(|(total, scale)| (total / steps) as f32 * scale)
        .collect();
    weights[0] -= dot(&weights, &means);

    let sums = examples.iter().map(|each| {
        (
            f64::from(dot(&weights, &each.features)),
            f64::from(each.value),
        )
    });
    let (product, square) = sums.fold((0.0, 0.0), |(product, square), (sum, value)| {
        (product + sum * value, square + sum * sum)
    });
    let scale = if product > 0.0 {
        (product / square) as f32
    } else {
        0.0
    };
    weights.into_iter().map(|weight| scale * weight).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::seeded;

    #[test]
    fn it_finds_a_line_that_parts_two_classes() {
        let grid = (0..400).map(|point| [(point % 20) as f32, (point / 20) as f32]);
        let examples: Vec<Example> = grid
            .map(|[x, y]| Example::at(&[x, y], 2.0 * x - y - 10.0))
            .collect();
        let clear: Vec<&Example> = examples
            .iter()
            .filter(|each| each.value.abs() >= 3.0)
            .collect();
        let weights = train(&clear, 3, &mut seeded(1));
        assert!(
            clear
                .iter()
                .all(|each| dot(&weights, &each.features) * each.value > 0.0),
            "{weights:?}"
        );
        assert!(
            (weights[1] - 2.0).abs() < 0.3 && (weights[2] + 1.0).abs() < 0.3,
            "{weights:?}"
        );
    }
}
