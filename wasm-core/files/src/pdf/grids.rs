//! The cells that a page's rules enclose.

use std::ops::Range;

use super::{
    bounds::Bounds,
    direction::Direction,
    rules::{Lattice, NEAR, Rule, Rules},
};

/// On one page. Text in any more is read by how it lines up.
const MOST_GRIDS: usize = 100;
const MOST_SLOTS: usize = 200_000;
/// In points. A taller box across the whole width holds prose, and is no row.
const TALLEST_SUBHEADING: f64 = 60.0;

#[derive(Clone, Copy, PartialEq)]
pub struct CellId {
    pub grid: usize,
    pub cell: usize,
}

/// The smallest come first, since one may lie in a cell of another.
pub struct Grids {
    pub all: Vec<Grid>,
    pub turn: u8,
    direction: Direction,
}

pub struct Grid {
    /// The edges of its columns as they are read, and of its rows as depths, which grow downwards.
    pub across: Vec<f64>,
    pub down: Vec<f64>,
    pub cells: Vec<Cell>,
    /// For each row, the cell that covers each column.
    pub slots: Vec<Vec<usize>>,
}

pub struct Cell {
    pub rows: Range<usize>,
    pub columns: Range<usize>,
}

impl Grids {
    /// For a page whose text is turned so far.
    pub fn of(rules: &Rules, turn: u8, direction: Direction) -> Self {
        let mut grids = Self { all: Vec::new(), turn, direction };
        let mut slots = MOST_SLOTS;
        for lattice in rules.lattices(|line| grids.measured(line)) {
            let (across, down) = (edges(&lattice.upright, &lattice.level), edges(&lattice.level, &lattice.upright));
            if let Some(left) = slots.checked_sub(across.len().saturating_mul(down.len())).filter(|_| across.len() > 2)
            {
                slots = left;
                grids.all.extend(tables_in(&lattice, &across, &down));
            }
        }
        grids.all.truncate(MOST_GRIDS);
        let width = |grid: &Grid| grid.across[grid.across.len() - 1] - grid.across[0];
        grids.all.sort_by(|one, other| width(one).total_cmp(&width(other)));
        grids
    }

    /// The point is as the paper has it.
    pub fn cell_at(&self, point: (f64, f64)) -> Option<CellId> {
        let (x, depth) = self.measured(Bounds::at(point)).middle();
        self.all.iter().enumerate().find_map(|(index, grid)| {
            Some(CellId { grid: index, cell: grid.slots[between(&grid.down, depth)?][between(&grid.across, x)?] })
        })
    }

    fn measured(&self, place: Bounds) -> Bounds {
        let Bounds { left, bottom, right, top } = place.turned(self.turn);
        let (left, right) = if self.direction == Direction::RightToLeft { (-right, -left) } else { (left, right) };
        Bounds { left, bottom: -top, right, top: -bottom }
    }
}

fn between(edges: &[f64], at: f64) -> Option<usize> {
    (edges[0]..edges[edges.len() - 1]).contains(&at).then(|| edges.partition_point(|edge| *edge <= at) - 1)
}

/// Where a table has no frame, the ends of the crossing rules stand for it.
fn edges(rules: &[Rule], crossing: &[Rule]) -> Vec<f64> {
    let mut edges: Vec<f64> = rules.iter().map(|rule| rule.at).collect();
    edges.dedup();
    let (first, last) = (edges[0], edges[edges.len() - 1]);
    let start = crossing.iter().map(|rule| rule.from).fold(first, f64::min);
    let end = crossing.iter().map(|rule| rule.to).fold(last, f64::max);
    let (start, end) = ((first - start > 2.0 * NEAR).then_some(start), (end - last > 2.0 * NEAR).then_some(end));
    start.into_iter().chain(edges).chain(end).collect()
}

/// For each of the `edges`, whether a rule runs along it between each two `stops`.
fn walls(rules: &[Rule], edges: &[f64], stops: &[f64]) -> Vec<Vec<bool>> {
    let middles: Vec<f64> = stops.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect();
    let mut walls = vec![vec![false; middles.len()]; edges.len()];
    for rule in rules {
        let passed = middles.partition_point(|it| *it < rule.from)..middles.partition_point(|it| *it <= rule.to);
        walls[edges.partition_point(|edge| *edge < rule.at)][passed].fill(true);
    }
    walls
}

/// An invoice's boxes touch one another, so rows belong together only while they share a column's edge.
fn tables_in(lattice: &Lattice, across: &[f64], down: &[f64]) -> Vec<Grid> {
    let (sides, floors) = (walls(&lattice.upright, across, down), walls(&lattice.level, down, across));
    let inner_edges = |row: usize| (1..across.len() - 1).filter(|&edge| sides[edge][row]).collect::<Vec<_>>();
    let mut tables: Vec<Range<usize>> = Vec::new();
    for row in (0..down.len() - 1).filter(|&row| !inner_edges(row).is_empty()) {
        let goes_on = |table: &&mut Range<usize>| {
            down[row] - down[table.end] < TALLEST_SUBHEADING
                && inner_edges(row).into_iter().any(|edge| sides[edge][table.end - 1])
        };
        match tables.last_mut().filter(goes_on) {
            Some(table) => table.end = row + 1,
            None => tables.push(row..row + 1),
        }
    }
    let grid = |rows: Range<usize>| {
        let is_used = |edge: &usize| [0, across.len() - 1].contains(edge) || sides[*edge][rows.clone()].contains(&true);
        let used: Vec<usize> = (0..across.len()).filter(is_used).collect();
        Grid::new(
            used.iter().map(|&edge| across[edge]).collect(),
            down[rows.start..=rows.end].to_vec(),
            |row, column| sides[used[column]][rows.start + row],
            |row, column| floors[rows.start + row][used[column]],
        )
    };
    tables.into_iter().filter(|rows| rows.len() > 1).map(grid).collect()
}

impl Grid {
    /// Slots with no rule between them make one cell.
    fn new(
        across: Vec<f64>,
        down: Vec<f64>,
        is_ruled_before: impl Fn(usize, usize) -> bool,
        is_ruled_above: impl Fn(usize, usize) -> bool,
    ) -> Self {
        const FREE: usize = usize::MAX;
        let (width, height) = (across.len() - 1, down.len() - 1);
        let (mut slots, mut cells) = (vec![vec![FREE; width]; height], Vec::new());
        for (top, left) in (0..height).flat_map(|top| (0..width).map(move |left| (top, left))) {
            if slots[top][left] != FREE {
                continue;
            }
            let right =
                (left + 1..width).find(|&it| is_ruled_before(top, it) || slots[top][it] != FREE).unwrap_or(width);
            let is_closed =
                |row| (left..right).any(|it| is_ruled_above(row, it) || (it > left && is_ruled_before(row, it)));
            let bottom = (top + 1..height).find(|&row| is_closed(row)).unwrap_or(height);
            slots[top..bottom].iter_mut().for_each(|row| row[left..right].fill(cells.len()));
            cells.push(Cell { rows: top..bottom, columns: left..right });
        }
        Self { across, down, cells, slots }
    }
}
