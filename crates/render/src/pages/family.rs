//! A family tree of games, as SVG.

use std::fmt::Write;

use gdc_analysis::distance::map::Family;

use crate::report::escaped;

/// The tree with its root on the left and a line for each game. It can stand alone or within a page.
pub fn family_tree(family: &Family, names: &[String]) -> String {
    const ROW: f64 = 16.0;
    const REACH: f64 = 420.0;
    let (mut x, mut y) = (vec![0.0f64; family.nodes()], vec![0.0; family.nodes()]);
    for (fork, children) in family.forks().iter().enumerate().rev() {
        children
            .iter()
            .for_each(|&(child, branch)| x[child] = x[family.leaves() + fork] + branch);
    }
    let scale = REACH / x.iter().copied().fold(0.1, f64::max);
    x.iter_mut().for_each(|x| *x = 10.0 + *x * scale);
    let order = family.order();
    order
        .iter()
        .zip(0u32..)
        .for_each(|(&leaf, row)| y[leaf] = 40.0 + ROW * f64::from(row));

    let mut lines = format!("M10 18h{:.1}", 0.1 * scale);
    for (fork, &[(first, _), (second, _)]) in family.forks().iter().enumerate() {
        let node = family.leaves() + fork;
        y[node] = (y[first] + y[second]) / 2.0;
        _ = write!(
            lines,
            "M{:.1} {:.1}H{:.1}V{:.1}H{:.1}",
            x[first], y[first], x[node], y[second], x[second]
        );
    }
    let longest = names
        .iter()
        .map(|name| name.chars().count())
        .max()
        .unwrap_or(0);
    let (width, height) = (
        REACH + 40.0 + 7.5 * longest as f64,
        40.0 + ROW * family.leaves() as f64,
    );
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height}\" \
             font-family=\"sans-serif\" font-size=\"12\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
             <path d=\"{lines}\" fill=\"none\" stroke=\"#667\"/>\n<text x=\"10\" y=\"13\">distance 0.1</text>\n"
    );
    for leaf in order {
        let (x, y, name) = (x[leaf], y[leaf], escaped(&names[leaf]));
        _ = writeln!(
            svg,
            "<g data-game=\"{leaf}\"><circle cx=\"{x:.1}\" cy=\"{y}\" r=\"4\"/>\
                 <text x=\"{:.1}\" y=\"{y}\" dy=\"4\">{name}</text></g>",
            x + 8.0
        );
    }
    svg + "</svg>\n"
}
