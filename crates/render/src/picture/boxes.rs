//! The boxes of a game of dots and lines. No position says whose each is, but the order of the lines does.

use gdc_engine::board::{Site, SiteType};
use gdc_engine::graphics::BoardStyle;
use gdc_engine::schema::Features;

use super::plan::{Form, Spot};
use super::svg::{BOLD, Svg};
use super::{Artist, Scene};

impl Artist {
    /// Fills the boxes that the line on a spot closed, in the colour of whoever drew it.
    pub(super) fn draw_boxes_closed(&self, svg: &mut Svg, spot: &Spot, scene: &Scene) {
        let setting = &*self.setting;
        let (on, edge) = setting.layout.site_at(spot.place);
        let is_scored_by_boxes = on == SiteType::Edge
            && self.is_furnished
            && self.graphics.style == BoardStyle::Dots
            && setting.has(Features::SCORES);
        let Some(line) = (scene.heap(spot.place).last()).filter(|_| is_scored_by_boxes) else {
            return;
        };
        let (board, owner) = (&setting.board.board, self.side(line.slot));
        let drawn_at = |edge: Site| {
            let place = setting.layout.layer(on).place(edge as i32);
            (scene.targets.iter().rposition(|&to| to == place))
                .filter(|_| !scene.heap(place).is_empty())
        };
        // Rules that put pieces on the cells say for themselves whose those are.
        let cells = setting.layout.layer(SiteType::Cell);
        let is_claimed = |cell: i32| cells.has(cell) && !scene.heap(cells.place(cell)).is_empty();
        for &cell in board.sites(on).incident(edge as Site, SiteType::Cell) {
            let sides = board.sites(SiteType::Cell).incident(cell, on);
            let times: Option<Vec<usize>> = sides.iter().map(|&side| drawn_at(side)).collect();
            let last = times.and_then(|times| times.into_iter().max());
            if let Form::Face(outline) = self.plan.own_form(setting, SiteType::Cell, cell)
                && !is_claimed(cell as i32)
                && last.is_some()
                && last == drawn_at(edge as Site)
            {
                let (paint, middle) = (
                    self.player_colour(owner),
                    board.sites(SiteType::Cell).position(cell),
                );
                let middle = self.plan.on_page(middle);
                // It stops short of the lines, which may have been drawn before it.
                let inner: Vec<_> = outline.iter().map(|&p| middle.towards(p, 0.86)).collect();
                svg.polygon(
                    &inner,
                    format_args!(r#"class="box" {}"#, paint.thinned(0.3).fill()),
                );
                let ink = format!("{} {BOLD}", super::figures::rim_of(paint).fill());
                svg.text(middle, 0.7 * spot.radius, ink, &owner.to_string());
            }
        }
    }
}
