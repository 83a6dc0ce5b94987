//! The straight lines that are drawn on a page, and the sets of them that touch one another.

use hayro::kurbo::{self, PathEl, PathSeg, Shape};

use super::bounds::Bounds;

/// In points. Lines nearer than this are one, as are the two strokes of a double border.
pub const NEAR: f64 = 3.5;
/// Past this many pairs of lines that might cross, the page is a drawing.
const MOST_PAIRS: usize = 1_000_000;

#[derive(Clone, Copy)]
pub struct Rule {
    /// Its height if it is level, and otherwise its distance from the left.
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

#[derive(Default)]
pub struct Lattice {
    pub level: Vec<Rule>,
    pub upright: Vec<Rule>,
}

/// As the paper has them.
#[derive(Default)]
pub struct Rules(Vec<Bounds>);

impl Rules {
    pub fn stroke(&mut self, path: &[PathEl]) {
        for segment in kurbo::segments(path.iter().copied()) {
            if let PathSeg::Line(line) = segment {
                self.add(line.bounding_box().into());
            }
        }
    }

    /// A thin fill is a line, and one shape just inside another is a frame.
    pub fn fill(&mut self, path: &[PathEl]) {
        let shapes: Vec<_> = shapes(path).collect();
        let bounds: Vec<Bounds> = shapes.iter().map(|shape| shape.bounding_box().into()).collect();
        match bounds[..] {
            [one, other]
                if one.thickness() > NEAR && one.grown(NEAR).covers(other) && other.grown(NEAR).covers(one) =>
            {
                self.stroke(shapes[0]);
            }
            _ => bounds.into_iter().for_each(|shape| self.add(shape)),
        }
    }

    /// Measured as `place` has it.
    pub fn lattices(&self, place: impl Fn(Bounds) -> Bounds) -> Vec<Lattice> {
        let (mut level, mut upright) = (Vec::new(), Vec::new());
        for line in self.0.iter().copied().map(place) {
            let (Bounds { left, bottom, right, top }, (x, y)) = (line, line.middle());
            // A dot may belong to a line of either kind.
            level.extend((top - bottom <= NEAR).then_some(Rule { at: y, from: left, to: right }));
            upright.extend((right - left <= NEAR).then_some(Rule { at: x, from: bottom, to: top }));
        }
        touching(&joined(level), &joined(upright))
    }

    fn add(&mut self, line: Bounds) {
        if line.thickness() <= NEAR && Bounds::EVERYWHERE.covers(line) {
            self.0.push(line);
        }
    }
}

pub fn shapes(path: &[PathEl]) -> impl Iterator<Item = &[PathEl]> {
    path.chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_))).filter(|shape| shape.len() > 1)
}

/// Makes one line of the pieces that each cell draws for itself. The result is sorted.
fn joined(mut pieces: Vec<Rule>) -> Vec<Rule> {
    pieces.sort_by(|one, other| one.at.total_cmp(&other.at));
    let (mut shared, mut last) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
    for piece in &mut pieces {
        if piece.at - last > NEAR || piece.at - shared > 1.5 * NEAR {
            shared = piece.at;
        }
        last = std::mem::replace(&mut piece.at, shared);
    }
    pieces.sort_by(|one, other| one.at.total_cmp(&other.at).then(one.from.total_cmp(&other.from)));
    pieces.dedup_by(|next, last| {
        let goes_on = next.at == last.at && next.from - last.to <= NEAR;
        if goes_on {
            last.to = last.to.max(next.to);
        }
        goes_on
    });
    pieces.retain(|rule| rule.to - rule.from > 2.0 * NEAR);
    pieces
}

fn touching(level: &[Rule], upright: &[Rule]) -> Vec<Lattice> {
    let mut leaders: Vec<usize> = (0..level.len() + upright.len()).collect();
    let mut pairs = 0;
    for (index, post) in upright.iter().enumerate() {
        let passed =
            level.partition_point(|it| it.at < post.from - NEAR)..level.partition_point(|it| it.at <= post.to + NEAR);
        pairs += passed.len();
        if pairs > MOST_PAIRS {
            return Vec::new();
        }
        for bar in passed.filter(|&bar| (level[bar].from - NEAR..=level[bar].to + NEAR).contains(&post.at)) {
            let (one, other) = (leader(&mut leaders, bar), leader(&mut leaders, level.len() + index));
            leaders[one] = other;
        }
    }
    let mut lattices: Vec<Lattice> = leaders.iter().map(|_| Lattice::default()).collect();
    for (index, rule) in level.iter().chain(upright).enumerate() {
        let lattice = &mut lattices[leader(&mut leaders, index)];
        if index < level.len() { &mut lattice.level } else { &mut lattice.upright }.push(*rule);
    }
    lattices.retain(|lattice| !lattice.level.is_empty() && !lattice.upright.is_empty());
    lattices
}

fn leader(leaders: &mut [usize], mut member: usize) -> usize {
    while leaders[member] != member {
        leaders[member] = leaders[leaders[member]];
        member = leaders[member];
    }
    member
}
