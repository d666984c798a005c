//! The concepts that the names of defines show.

use std::collections::BTreeSet;

use gdc_engine::Concepts;

/// The traditional boards, which a game shows by calling the define that draws one.
pub(super) fn named_boards<'a>(defines: impl Iterator<Item = &'a str>) -> Concepts {
    let boards = Concepts::branch("Board");
    let shown = defines
        .collect::<BTreeSet<_>>()
        .into_iter()
        .filter_map(|define| {
            // Each board also comes as a bare graph, and its triangles are named by where they are.
            let name = define.replace("Graph", "Board");
            let name = name
                .replace("BottomAndTop", "Two")
                .replace("LeftAndRight", "Two")
                .replace("Bottom", "One");
            Concepts::find(&name).filter(|_| name.contains("Board") && name != "Board")
        });
    shown.collect::<Concepts>() & boards
}
