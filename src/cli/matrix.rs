//! The text forms of a distance matrix, a line at a time, since a large one would not fit in memory as text.

use std::collections::HashSet;

use gdc_analysis::distance::Matrix;

use super::output::csv_row;

/// A distance to six places, without the zeros at its end.
pub(super) fn figure(distance: f32) -> String {
    format!("{distance:.6}")
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

pub(super) fn csv_lines<'a>(
    labels: &'a [String],
    matrix: &'a Matrix,
) -> impl Iterator<Item = String> + 'a {
    let heading = csv_row(
        ["game"]
            .into_iter()
            .chain(labels.iter().map(String::as_str)),
    );
    let rows = labels.iter().enumerate().map(|(row, label)| {
        csv_row(
            [label.clone()]
                .into_iter()
                .chain(matrix.row(row).map(figure)),
        )
    });
    [heading].into_iter().chain(rows)
}

/// Relaxed PHYLIP: a name has no spaces or marks of Newick's, is unique, and is padded to at least ten characters.
pub(super) fn phylip_lines<'a>(
    names: &'a [String],
    matrix: &'a Matrix,
) -> impl Iterator<Item = String> + 'a {
    let mut taken = HashSet::new();
    let rows = names.iter().enumerate().map(move |(row, name)| {
        let mut name = name.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '-',
            "_",
        );
        while !taken.insert(name.clone()) {
            name += &format!("_{row}");
        }
        let distances: Vec<String> = matrix
            .row(row)
            .map(|distance| format!("{distance:.6}"))
            .collect();
        format!("{name:10} {}\n", distances.join(" "))
    });
    [format!("{}\n", names.len())].into_iter().chain(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phylip_names_are_single_words_and_unique() {
        let names = ["Mu Torere", "Mu:Torere"].map(str::to_owned);
        let text: String = phylip_lines(&names, &Matrix::new(2, |_, _| 0.25, |_| {})).collect();
        assert_eq!(
            text,
            "2\nMu_Torere  0.000000 0.250000\nMu_Torere_1 0.250000 0.000000\n"
        );
    }
}
