//! The numbers that the board and the equipment give without play.

use gdc_engine::board::{Area, Relation, SiteType};
use gdc_engine::{Concepts, Game};

use super::{Cell, mean};

pub(super) fn cells(game: &Game, shown: Concepts) -> Vec<Cell> {
    let setting = game.schema();
    let board = &setting.board.board;
    let sites = board.sites(setting.board.default_type);
    let all = || 0..sites.count() as u32;
    let kinds = |of: &dyn Fn(u32) -> u32| {
        all()
            .map(of)
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    let [cells, vertices, edges] = SiteType::VALUES.map(|on| board.sites(on).count());
    let playable = [("Cell", cells), ("Vertex", vertices), ("Edge", edges)].into_iter();
    let playable: usize = playable
        .filter(|it| shown.contains(it.0))
        .map(|it| it.1)
        .sum();
    let beside: usize = setting
        .containers
        .iter()
        .skip(1)
        .map(|it| it.sites.len())
        .sum();
    let pieces = || setting.each_piece().map(|(_, piece)| piece);
    let forms = game.description().outline().forms();
    let phases = forms.filter(|form| form.name == "phase" && form.arg("play").is_some());
    let area = |area| sites.area(area).len();
    let counts = [
        ("NumPlayers", game.players()),
        ("NumPlayPhase", phases.count().max(1)),
        ("NumPlayableSitesOnBoard", playable),
        ("NumPlayableSites", playable + beside),
        ("NumContainers", setting.containers.len()),
        ("NumComponentsType", pieces().count()),
        (
            "NumDice",
            pieces().filter(|it| !it.faces.is_empty()).count(),
        ),
        ("NumCells", cells),
        ("NumVertices", vertices),
        ("NumEdges", edges),
        ("NumRows", kinds(&|site| sites.row(site))),
        ("NumColumns", kinds(&|site| sites.column(site))),
        ("NumLayers", kinds(&|site| sites.layer(site))),
        ("NumPhasesBoard", kinds(&|site| sites.phase(site))),
        ("NumCorners", area(Area::Corners)),
        ("NumConvexCorners", area(Area::ConvexCorners)),
        ("NumConcaveCorners", area(Area::ConcaveCorners)),
        ("NumOuterSites", area(Area::Perimeter)),
        ("NumPerimeterSites", area(Area::Perimeter)),
        ("NumInnerSites", area(Area::Inner)),
        ("NumCentreSites", area(Area::Centre)),
        ("NumTopSites", area(Area::Top)),
        ("NumBottomSites", area(Area::Bottom)),
        ("NumLeftSites", area(Area::Left)),
        ("NumRightSites", area(Area::Right)),
    ];
    let degree = |relation| mean(all().map(|site| sites.neighbours(site, relation).len() as f64));
    let owned = pieces().filter(|piece| (1..=setting.players).contains(&piece.owner));
    let means = [
        ("NumDirections", degree(Relation::All)),
        ("NumOrthogonalDirections", degree(Relation::Orthogonal)),
        ("NumDiagonalDirections", degree(Relation::Diagonal)),
        ("NumAdjacentDirections", degree(Relation::Adjacent)),
        ("NumOffDiagonalDirections", degree(Relation::OffDiagonal)),
        (
            "NumComponentsTypePerPlayer",
            Some(owned.count() as f64 / game.players() as f64),
        ),
    ];
    let counts = counts
        .into_iter()
        .map(|(name, count)| (name, Some(count as f64)));
    let cells = counts.chain(means);
    cells
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}
